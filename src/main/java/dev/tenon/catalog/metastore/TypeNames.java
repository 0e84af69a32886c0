package dev.tenon.catalog.metastore;

import dev.tenon.vector.Field;
import dev.tenon.vector.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads types as the metastore spells them. Unlike in a script, the names of fields are not quoted, whatever they hold. */
final class TypeNames {
    private static final Pattern WORD = Pattern.compile("\\s*([a-z][a-z ]*?)\\s*(?:\\(([^)]*)\\)\\s*)?(?=[<>,]|$)");
    private static final Pattern SIZES = Pattern.compile("\\s*(\\d{1,5})\\s*(?:,\\s*(\\d{1,2})\\s*)?");
    private static final int DEEPEST = 100;
    private static final int USUAL_PRECISION = 10;
    private static final Map<String, Type> PLAIN = Stream.of(
                    Type.VOID,
                    Type.BOOLEAN,
                    Type.TINYINT,
                    Type.SMALLINT,
                    Type.INT,
                    Type.BIGINT,
                    Type.FLOAT,
                    Type.DOUBLE,
                    Type.STRING,
                    Type.BINARY,
                    Type.DATE,
                    Type.TIMESTAMP,
                    Type.INSTANT)
            .collect(Collectors.toMap(Type::toString, type -> type));

    private final String text;
    private int position;

    private TypeNames(String text) {
        this.text = text.toLowerCase(Locale.ROOT).strip();
    }

    /** Nothing if it is no type that Tenon has. */
    static Optional<Type> parse(String text) {
        TypeNames reader = new TypeNames(text);
        try {
            Type type = reader.type(0);
            return reader.position == reader.text.length() ? Optional.of(type) : Optional.empty();
        } catch (IllegalArgumentException unknown) {
            return Optional.empty();
        }
    }

    private Type type(int depth) {
        Matcher word = WORD.matcher(text).region(position, text.length());
        require(word.lookingAt() && depth < DEEPEST);
        position = word.end();
        String name = word.group(1);
        if (!skips('<')) {
            return primitive(name, word.group(2));
        }
        List<Field> members = new ArrayList<>();
        do {
            String member = name.equals("struct") ? memberName() : "";
            members.add(new Field(member, type(depth + 1)));
        } while (skips(','));
        require(skips('>'));
        List<Type> types = members.stream().map(Field::type).toList();
        require(
                switch (name) {
                    case "array" -> types.size() == 1;
                    case "map" -> types.size() == 2;
                    default -> name.equals("struct") || name.equals("uniontype");
                });
        return switch (name) {
            case "array" -> Type.array(types.get(0));
            case "map" -> Type.map(types.get(0), types.get(1));
            case "struct" -> Type.struct(members);
            default -> Type.union(types);
        };
    }

    private String memberName() {
        int colon = text.indexOf(':', position);
        require(colon > position);
        String name = text.substring(position, colon).strip().replace("`", "");
        position = colon + 1;
        return name;
    }

    private static Type primitive(String name, @Nullable String parameters) {
        Type plain = PLAIN.get(name);
        if (plain != null) {
            return plain;
        }
        Matcher sizes = SIZES.matcher(Objects.requireNonNullElse(parameters, String.valueOf(USUAL_PRECISION)));
        require(sizes.matches());
        int size = Integer.parseInt(sizes.group(1));
        int scale = Integer.parseInt(Objects.requireNonNullElse(sizes.group(2), "0"));
        require(size > 0
                && (name.equals("decimal") ? size <= Type.MAX_PRECISION && scale <= size : name.matches("(var)?char")));
        return name.equals("decimal")
                ? Type.decimal(size, scale)
                : name.equals("char") ? Type.character(size) : Type.varchar(size);
    }

    private boolean skips(char sign) {
        while (position < text.length() && text.charAt(position) == ' ') {
            position++;
        }
        boolean found = position < text.length() && text.charAt(position) == sign;
        position += found ? 1 : 0;
        return found;
    }

    private static void require(boolean condition) {
        if (!condition) {
            throw new IllegalArgumentException();
        }
    }
}
