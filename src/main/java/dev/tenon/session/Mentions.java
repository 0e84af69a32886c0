package dev.tenon.session;

import dev.tenon.sql.syntax.From;
import dev.tenon.sql.syntax.Select;
import dev.tenon.sql.syntax.Statement;
import dev.tenon.sql.syntax.TableName;
import dev.tenon.sql.syntax.Term;
import java.lang.reflect.RecordComponent;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** The functions that a statement calls and the tables that it reads, found without binding it, which stops at the first mistake. */
record Mentions(List<Term.Apply> calls, List<TableName> tables) {
    static Mentions in(Statement statement) {
        List<Term.Apply> calls = new ArrayList<>();
        List<TableName> tables = new ArrayList<>();
        Set<String> defined = new HashSet<>();
        Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());
        Deque<Object> waiting = new ArrayDeque<>(List.of(statement));
        while (!waiting.isEmpty()) {
            Object node = waiting.remove();
            if (!seen.add(node)) {
                continue;
            }
            if (node instanceof Term.Apply call) {
                calls.add(call);
            } else if (node instanceof From.Reference reference) {
                tables.add(reference.name());
            } else if (node instanceof Select.Named named) {
                defined.add(named.name().text());
            }
            partsOf(node).forEach(waiting::add);
        }
        tables.removeIf(name -> name.database() == null && defined.contains(name.table()));
        return new Mentions(calls, tables);
    }

    /** All of the syntax is records and lists. */
    private static Stream<?> partsOf(Object node) {
        if (node instanceof List<?> list) {
            return list.stream();
        }
        return node instanceof Record && node.getClass().getPackage().equals(Term.class.getPackage())
                ? Stream.of(node.getClass().getRecordComponents()).flatMap(component -> valueOf(component, node))
                : Stream.empty();
    }

    private static Stream<Object> valueOf(RecordComponent component, Object node) {
        try {
            return Stream.ofNullable(component.getAccessor().invoke(node));
        } catch (ReflectiveOperationException impossible) {
            throw new LinkageError(component + " is not public", impossible);
        }
    }
}
