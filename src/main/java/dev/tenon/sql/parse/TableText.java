package dev.tenon.sql.parse;

import static java.util.stream.Collectors.joining;

import dev.tenon.expression.Literal;
import dev.tenon.sql.syntax.Literals;
import dev.tenon.storage.format.FormatNames;
import dev.tenon.storage.format.Formats;
import dev.tenon.storage.table.Table;
import dev.tenon.value.ValueText;
import dev.tenon.vector.Field;
import dev.tenon.vector.Type;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.function.Function;

/** Writes a table's definition as SHOW CREATE TABLE prints it. Parsing the text gives the same definition. */
public final class TableText {
    private TableText() {}

    public static String createStatement(Table table) {
        Map<String, String> properties = new TreeMap<>(table.properties());
        boolean external = properties.remove(Table.EXTERNAL, "TRUE");
        StringJoiner lines = new StringJoiner("\n");
        lines.add("CREATE " + (external ? "EXTERNAL " : "") + "TABLE "
                + quote(table.name()).replaceFirst("\\.", "`.`") + columns(table.columns()));
        if (!table.partitionColumns().isEmpty()) {
            lines.add("PARTITIONED BY " + columns(table.partitionColumns()));
        }
        Table.Bucketing bucketing = table.bucketing();
        if (bucketing != null) {
            lines.add("CLUSTERED BY " + list(bucketing.columns(), TableText::quote));
            if (!bucketing.order().isEmpty()) {
                lines.add("SORTED BY "
                        + list(bucketing.order(), sort -> quote(sort.name()) + (sort.ascending() ? " ASC" : " DESC")));
            }
            lines.add("INTO " + bucketing.buckets() + " BUCKETS");
        }
        Table.Skew skew = table.skew();
        if (skew != null) {
            lines.add("SKEWED BY " + list(skew.columns(), TableText::quote) + " ON "
                    + list(skew.values(), key -> list(key, TableText::literal)));
        }
        FormatNames names = Formats.named(table.format()).names();
        if (names.words().isEmpty()) {
            lines.add("ROW FORMAT SERDE " + Literals.quote(names.serDes().get(0)));
            lines.add("STORED AS INPUTFORMAT " + Literals.quote(names.inputFormat()));
            lines.add("OUTPUTFORMAT " + Literals.quote(Collections.min(names.outputFormats())));
        } else {
            lines.add("STORED AS " + names.word());
        }
        lines.add("LOCATION " + Literals.quote(table.location()));
        if (!properties.isEmpty()) {
            lines.add("TBLPROPERTIES "
                    + block(
                            properties.entrySet(),
                            entry -> Literals.quote(entry.getKey()) + "=" + Literals.quote(entry.getValue())));
        }
        return lines.toString();
    }

    private static String columns(List<Field> columns) {
        return block(columns, column -> quote(column.name()) + " " + type(column.type()));
    }

    /** Unlike {@link Type#toString}, this quotes the names of fields. */
    private static String type(Type type) {
        if (!type.isNested()) {
            return type.toString();
        }
        boolean named = type.kind() == Type.Kind.STRUCT;
        String keyword =
                type.kind() == Type.Kind.UNION ? "uniontype" : type.kind().name();
        return type.children().stream()
                .map(child -> (named ? quote(child.name()) + ":" : "") + type(child.type()))
                .collect(joining(",", keyword.toLowerCase(Locale.ROOT) + "<", ">"));
    }

    public static String literal(Literal literal) {
        Object value = literal.value();
        return value == null ? "NULL" : Literals.quote(ValueText.format(literal.type(), value));
    }

    public static String quote(String name) {
        return "`" + name.replace("`", "``") + "`";
    }

    private static <T> String list(Collection<T> items, Function<T, String> write) {
        return items.stream().map(write).collect(joining(", ", "(", ")"));
    }

    private static <T> String block(Collection<T> items, Function<T, String> write) {
        return items.stream().map(write).collect(joining(",\n  ", "(\n  ", ")"));
    }
}
