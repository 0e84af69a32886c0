package dev.tenon.sql.parse;

import dev.tenon.common.Spelling;
import dev.tenon.expression.Casts;
import dev.tenon.sql.grammar.HiveQlParser.MemberContext;
import dev.tenon.sql.grammar.HiveQlParser.TypeContext;
import dev.tenon.vector.Field;
import dev.tenon.vector.Type;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Reads types from a parse tree. */
record TypeReader(Tokens tokens) {
    private static final Set<String> NESTED = Set.of("array", "map", "struct", "uniontype");
    private static final Set<String> SIZED = Set.of("decimal", "numeric", "dec", "char", "varchar");
    private static final int DEFAULT_PRECISION = 10;

    private static final Map<String, Type> PLAIN = Map.ofEntries(
            Map.entry("boolean", Type.BOOLEAN),
            Map.entry("tinyint", Type.TINYINT),
            Map.entry("smallint", Type.SMALLINT),
            Map.entry("int", Type.INT),
            Map.entry("integer", Type.INT),
            Map.entry("bigint", Type.BIGINT),
            Map.entry("float", Type.FLOAT),
            Map.entry("real", Type.FLOAT),
            Map.entry("double", Type.DOUBLE),
            Map.entry("double precision", Type.DOUBLE),
            Map.entry("string", Type.STRING),
            Map.entry("binary", Type.BINARY),
            Map.entry("date", Type.DATE),
            Map.entry("timestamp", Type.TIMESTAMP),
            Map.entry("timestamplocaltz", Type.INSTANT),
            Map.entry("timestamp with local time zone", Type.INSTANT));

    Type read(TypeContext node) {
        String name = tokens.name(node.identifier()).text()
                + (node.PRECISION() != null ? " precision" : node.ZONE() != null ? " with local time zone" : "");
        if (NESTED.contains(name)) {
            return nested(name, node);
        }
        if (SIZED.contains(name) && node.member().isEmpty()) {
            return name.endsWith("char") ? text(name, node) : decimal(node);
        }
        Type plain = PLAIN.get(name);
        if (plain == null && !SIZED.contains(name)) {
            List<String> known = Stream.of(PLAIN.keySet(), SIZED, NESTED)
                    .flatMap(Set::stream)
                    .toList();
            throw tokens.at(node).error("There is no type " + name + "." + Spelling.suggestion(name, known));
        }
        if (plain == null || !node.INTEGER().isEmpty() || !node.member().isEmpty()) {
            throw tokens.at(node).error("The type " + name + " takes no such parameters. Leave them out.");
        }
        return plain;
    }

    private Type decimal(TypeContext node) {
        int given = node.INTEGER().size();
        int precision = given < 1
                ? DEFAULT_PRECISION
                : (int) tokens.integer(node.INTEGER(0).getSymbol(), "A decimal's precision", 1, Type.MAX_PRECISION);
        int scale =
                given < 2 ? 0 : (int) tokens.integer(node.INTEGER(1).getSymbol(), "This decimal's scale", 0, precision);
        return Type.decimal(precision, scale);
    }

    private Type text(String name, TypeContext node) {
        if (node.INTEGER().size() != 1) {
            throw tokens.at(node).error("The type " + name + " needs a length, as in " + name + "(20).");
        }
        boolean padded = name.equals("char");
        int length = (int) tokens.integer(
                node.INTEGER(0).getSymbol(),
                "The length of a " + name,
                1,
                padded ? Casts.MAX_CHAR_LENGTH : Casts.MAX_VARCHAR_LENGTH);
        return padded ? Type.character(length) : Type.varchar(length);
    }

    private Type nested(String name, TypeContext node) {
        List<MemberContext> members = node.member();
        boolean wellFormed = members.stream().allMatch(member -> (member.word() != null) == name.equals("struct"))
                && switch (name) {
                    case "array" -> members.size() == 1;
                    case "map" -> members.size() == 2;
                    default -> !members.isEmpty();
                };
        if (!wellFormed) {
            throw tokens.at(node)
                    .error("Write a nested type as array<int>, map<string,int>, struct<a:int,b:string> or"
                            + " uniontype<int,string>.");
        }
        List<Type> types = members.stream().map(member -> read(member.type())).toList();
        return switch (name) {
            case "array" -> Type.array(types.get(0));
            case "map" -> Type.map(types.get(0), types.get(1));
            case "uniontype" -> Type.union(types);
            default ->
                Type.struct(IntStream.range(0, types.size())
                        .mapToObj(index ->
                                new Field(tokens.name(members.get(index).word()).text(), types.get(index)))
                        .toList());
        };
    }
}
