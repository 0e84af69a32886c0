package dev.tenon.storage.table;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.tenon.common.Settings;
import dev.tenon.common.TenonException;
import dev.tenon.expression.Casts;
import dev.tenon.expression.Literal;
import dev.tenon.value.ValueText;
import dev.tenon.vector.Field;
import dev.tenon.vector.Type;
import dev.tenon.vector.Values;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Partition columns as folders named {@code column=value}. */
public final class Partitions {

    private static final Pattern ESCAPE = Pattern.compile("%(\\p{XDigit}{2})");
    private static final Pattern SPECIAL = Pattern.compile("[\\x00-\\x1F\\x7F\"#%'*/:=?\\\\{\\[\\]^]");
    private static final List<Type> GUESSES = List.of(Type.INT, Type.BIGINT, Type.DATE);

    private Partitions() {}

    /** The columns that the files' folders name, which must be the same for all. */
    public static List<Field> discover(List<DataFile> files) {
        Map<String, Set<String>> values = new LinkedHashMap<>();
        parse(List.of(), files.get(0).folders()).keySet().forEach(name -> values.put(name, new HashSet<>()));
        for (DataFile file : files) {
            Map<String, String> texts = parse(List.of(), file.folders());
            if (!texts.keySet().equals(values.keySet())) {
                throw TenonException.data(
                        file.path() + " is in partition folders for " + texts.keySet() + ", but "
                                + files.get(0).path() + " in folders for " + values.keySet()
                                + ". Move one of them, or name a folder that holds only one table.",
                        null);
            }
            values.forEach((name, seen) -> seen.add(requireNonNull(texts.get(name))));
        }
        return values.entrySet().stream()
                .map(column -> new Field(column.getKey(), guessType(column.getValue())))
                .toList();
    }

    /** The first type that would print every value as its folder spells it: 007 stays text. */
    private static Type guessType(Set<String> texts) {
        List<String> present = texts.stream().filter(text -> !text.isEmpty()).toList();
        return GUESSES.stream()
                .filter(type -> !present.isEmpty()
                        && present.stream().allMatch(text -> {
                            Object value = cast(text, type);
                            return value != null && value.toString().equals(text);
                        }))
                .findFirst()
                .orElse(Type.STRING);
    }

    public static List<Literal> values(List<Field> columns, DataFile file) {
        Map<String, String> texts = parse(columns, file.folders());
        List<Literal> values = new ArrayList<>();
        for (Field column : columns) {
            String text = texts.get(column.name());
            if (text == null) {
                throw TenonException.data(
                        file.path() + " is in no folder named " + column.name() + "=..., though the table is"
                                + " partitioned by that column. Move the file, or correct PARTITIONED BY.",
                        null);
            }
            Object value = text.isEmpty() ? null : cast(text, column.type());
            if (value == null && !text.isEmpty()) {
                throw TenonException.data(
                        file.path() + " is in the partition " + column.name() + "=" + text + ", which is not of type "
                                + column.type() + ". Rename the folder, or declare the column as string.",
                        null);
            }
            values.add(new Literal(column.type(), value));
        }
        return List.copyOf(values);
    }

    /** The values of as many of the first columns as some folders name, and name well. */
    public static List<Literal> leadingValues(List<Field> columns, List<String> folders) {
        Map<String, String> texts = parse(columns, folders);
        List<Literal> values = new ArrayList<>();
        for (Field column : columns) {
            String text = texts.get(column.name());
            Object value = text == null || text.isEmpty() ? null : cast(text, column.type());
            if (value == null && !"".equals(text)) {
                break;
            }
            values.add(new Literal(column.type(), value));
        }
        return values;
    }

    /** The folder of a partition, from that of its table: {@code /a=1/b=x}, or nothing if there are no values. */
    public static String folder(List<Field> columns, List<Literal> values) {
        return folders(columns, values).stream().map(name -> "/" + name).collect(joining());
    }

    /** The names on the way to that {@link #folder}. */
    public static List<String> folders(List<Field> columns, List<Literal> values) {
        return IntStream.range(0, values.size())
                .mapToObj(index -> name(columns.get(index), values.get(index)))
                .toList();
    }

    static String name(Field column, Literal literal) {
        Object value = literal.value();
        String text =
                value == null ? "" : value instanceof String plain ? plain : ValueText.format(literal.type(), value);
        return escape(column.name()) + "=" + escape(text.isEmpty() ? column.nullName() : text);
    }

    /**
     * For each column, the {@link #name} of the value that some folders give it, or the empty text if they give it none. Nothing if
     * one is not of its column's type.
     */
    static Optional<List<String>> standardNames(List<Field> columns, List<String> folders) {
        Map<String, String> texts = parse(columns, folders);
        List<String> names = new ArrayList<>();
        for (Field column : columns) {
            String text = texts.get(column.name());
            Object value = text == null || text.isEmpty() ? null : cast(text, column.type());
            if (value == null && text != null && !text.isEmpty()) {
                return Optional.empty();
            }
            names.add(text == null ? "" : name(column, new Literal(column.type(), value)));
        }
        return Optional.of(names);
    }

    private static String escape(String text) {
        return SPECIAL.matcher(text)
                .replaceAll(special -> String.format(
                        Locale.ROOT, "%%%02X", (int) special.group().charAt(0)));
    }

    /** NULL is the empty text, since Hive gives both one folder. */
    private static Map<String, String> parse(List<Field> columns, List<String> folders) {
        String nullName = columns.isEmpty()
                ? Settings.DEFAULT_PARTITION.defaultValue()
                : columns.get(0).nullName();
        Map<String, String> texts = new LinkedHashMap<>();
        for (String folder : folders) {
            int equals = folder.indexOf('=');
            if (equals > 0) {
                String value = folder.substring(equals + 1);
                texts.putIfAbsent(
                        unescape(folder.substring(0, equals)).toLowerCase(Locale.ROOT),
                        unescape(value).equals(nullName) ? "" : unescape(value));
            }
        }
        return texts;
    }

    /** Not URL decoding: a plus sign stays, and so does a percent sign that starts no escape. */
    public static String unescape(String name) {
        return name.indexOf('%') < 0
                ? name
                : ESCAPE.matcher(name)
                        .replaceAll(escape ->
                                Matcher.quoteReplacement(Character.toString(Integer.parseInt(escape.group(1), 16))));
    }

    private static @Nullable Object cast(String text, Type type) {
        return Values.get(type, Casts.cast(Values.toRow(Type.STRING, text), Type.STRING, type), 0);
    }
}
