package dev.tenon.storage.format.schema;

import dev.tenon.common.TenonException;
import dev.tenon.vector.Field;
import dev.tenon.vector.Rows;
import dev.tenon.vector.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Finds the columns under which every file of a directory can be read. */
public final class SchemaMerger {
    private SchemaMerger() {}

    /** The columns of one file. */
    public record Schema(String file, List<Field> fields) {}

    /** Columns in order of first appearance, each of the narrowest type that holds it in every file. */
    public static List<Field> merge(List<Schema> schemas) {
        List<Field> merged = List.of();
        Set<List<Field>> seen = new HashSet<>();
        // Files with real names go first, so that the others have names to line up with.
        for (Schema schema : schemas.stream()
                .sorted(Comparator.comparing(schema -> ColumnMapping.isNameless(schema.fields())))
                .toList()) {
            if (seen.add(schema.fields())) {
                merged = mergeFields(merged, schema.fields(), schema.file(), "");
            }
        }
        return merged;
    }

    private static List<Field> mergeFields(List<Field> known, List<Field> stored, String file, String prefix) {
        int[] sources = ColumnMapping.of(known, stored);
        boolean[] matched = new boolean[stored.size()];
        List<Field> merged = new ArrayList<>();
        for (int index = 0; index < sources.length; index++) {
            Field field = known.get(index);
            if (sources[index] == ColumnMapping.MISSING) {
                merged.add(field);
            } else {
                matched[sources[index]] = true;
                Type other = stored.get(sources[index]).type();
                merged.add(new Field(field.name(), mergeTypes(field.type(), other, file, prefix + field.name())));
            }
        }
        Arrays.stream(Rows.where(matched, false)).mapToObj(stored::get).forEach(merged::add);
        return merged;
    }

    private static Type mergeTypes(Type known, Type stored, String file, String column) {
        if (known.equals(stored)) {
            return known;
        }
        if (known.isNested() && known.kind() == stored.kind()) {
            return new Type(known.kind(), 0, 0, mergeFields(known.children(), stored.children(), file, column + "."));
        }
        if (known.isIntegral() && stored.isIntegral()) {
            return Evolution.isWiderInteger(known, stored) ? known : stored;
        }
        if (known.isFloatingPoint() && stored.isFloatingPoint()) {
            return Type.DOUBLE;
        }
        if (known.isText() && stored.isText()) {
            return known.kind() != stored.kind()
                    ? Type.STRING
                    : known.precision() > stored.precision() ? known : stored;
        }
        if (known.kind() == Type.Kind.DECIMAL && stored.kind() == Type.Kind.DECIMAL) {
            int scale = Math.max(known.scale(), stored.scale());
            int precision = scale + Math.max(known.precision() - known.scale(), stored.precision() - stored.scale());
            if (precision <= Type.MAX_PRECISION) {
                return Type.decimal(precision, scale);
            }
        }
        throw TenonException.data(
                "Column " + column + " is " + stored + " in " + file + " but " + known
                        + " in other files of the table. Move the file, or choose a type with CREATE EXTERNAL TABLE.",
                null);
    }
}
