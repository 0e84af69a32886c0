package dev.tenon.sql.syntax;

import dev.tenon.sql.script.Position;

/** An identifier, without quotes and in lower case. */
public record Name(Position position, String text) {}
