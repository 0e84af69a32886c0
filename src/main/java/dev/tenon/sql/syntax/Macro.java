package dev.tenon.sql.syntax;

import dev.tenon.vector.Field;
import java.util.List;
import java.util.Map;

/**
 * An expression with parameters, which is called like a function.
 *
 * @param earlier the macros that there were when it was created. As in Hive, it goes on meaning those
 */
public record Macro(List<Field> parameters, Term body, Map<String, Macro> earlier) {}
