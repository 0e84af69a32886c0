package dev.tenon.storage.format.orc.encode;

import static java.util.Objects.requireNonNull;
import static org.apache.orc.OrcProto.ColumnEncoding.Kind.DIRECT;
import static org.apache.orc.OrcProto.ColumnEncoding.Kind.DIRECT_V2;

import dev.tenon.vector.BytesVector;
import dev.tenon.vector.ListVector;
import dev.tenon.vector.StructVector;
import dev.tenon.vector.Type;
import dev.tenon.vector.Vector;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.apache.orc.OrcConf;
import org.apache.orc.OrcFile;
import org.apache.orc.OrcProto;
import org.apache.orc.OrcProto.Stream.Kind;
import org.apache.orc.OrcUtils;
import org.apache.orc.TypeDescription;
import org.apache.orc.util.BloomFilterUtf8;
import org.jspecify.annotations.Nullable;

/** Makes a writer for each column of a file and each part of one, in the order of their numbers. */
final class ColumnTree {
    private final OrcFile.WriterOptions options;
    private final boolean[] direct;
    private final boolean[] bloomed;
    private final SortedMap<Integer, ColumnWriter> columns = new TreeMap<>();

    /** {@code sample} has the first rows, which show the strings that deserve a dictionary. */
    ColumnTree(Type row, OrcFile.WriterOptions options, List<Vector> sample) {
        this.options = options;
        direct = OrcUtils.includeColumns(options.getDirectEncodingColumns(), options.getSchema());
        bloomed = bloomedColumns(options);
        add(null, row, options.getSchema(), sample);
    }

    static boolean[] bloomedColumns(OrcFile.WriterOptions options) {
        return OrcUtils.includeColumns(
                OrcEncoder.stride(options) > 0 ? options.getBloomFilterColumns() : null, options.getSchema());
    }

    List<ColumnWriter> columns() {
        return List.copyOf(columns.values());
    }

    /** {@code name} is that of the table's column, for messages. */
    private ColumnWriter add(@Nullable String name, Type type, TypeDescription stored, List<Vector> sample) {
        ValueEncoder.Factory encoders = switch (type.kind()) {
            case BOOLEAN -> NumberEncoders.Booleans::new;
            case TINYINT -> NumberEncoders.Bytes::new;
            case SMALLINT, INT, BIGINT, DATE -> NumberEncoders.Integers::new;
            case FLOAT, DOUBLE ->
                (streams, column) -> new NumberEncoders.Reals(streams, column, type.equals(Type.DOUBLE));
            case DECIMAL -> (streams, column) -> new NumberEncoders.Decimals(streams, column, type.scale());
            case TIMESTAMP, INSTANT ->
                (streams, column) -> new NumberEncoders.Timestamps(streams, column, requireNonNull(name));
            case STRING, VARCHAR, CHAR, BINARY -> strings(type, stored, sample);
            case STRUCT -> {
                List<ColumnWriter> members = members(name, type, stored, sample);
                yield (streams, column) -> new Members(members);
            }
            case ARRAY, MAP -> {
                List<Vector> elements = sample.stream()
                        .map(lists -> ((ListVector) lists).elements())
                        .toList();
                List<ColumnWriter> parts = type.kind() == Type.Kind.MAP
                        ? members(name, type, stored, elements)
                        : List.of(add(
                                name, type.elementType(), stored.getChildren().get(0), elements));
                yield (streams, column) -> new Lists(new IntegerRuns(streams.open(column, Kind.LENGTH), false), parts);
            }
            case VOID, UNION, INTERVAL -> throw new IllegalArgumentException("No encoder of " + type);
        };
        ColumnWriter writer = new ColumnWriter(
                stored,
                encoders,
                () -> bloomed[stored.getId()]
                        ? new BloomFilterUtf8(OrcEncoder.stride(options), options.getBloomFilterFpp())
                        : null);
        columns.put(stored.getId(), writer);
        return writer;
    }

    private List<ColumnWriter> members(@Nullable String name, Type type, TypeDescription stored, List<Vector> sample) {
        return IntStream.range(0, type.children().size())
                .mapToObj(index -> add(
                        name == null ? type.children().get(index).name() : name,
                        type.children().get(index).type(),
                        stored.getChildren().get(index),
                        sample.stream()
                                .map(structs ->
                                        ((StructVector) structs).members().get(index))
                                .toList()))
                .toList();
    }

    private StringEncoders strings(Type type, TypeDescription stored, List<Vector> sample) {
        OrcConf setting = OrcConf.DICTIONARY_KEY_SIZE_THRESHOLD;
        double threshold = setting.getDouble(options.getConfiguration());
        DictionaryChoice choice =
                DictionaryChoice.of(sample.stream().map(BytesVector.class::cast).toList());
        boolean leftToThreshold = options.getConfiguration().get(setting.getAttribute()) != null;
        boolean pays = threshold > 0 && choice.distinctShare() <= threshold && (leftToThreshold || choice.staysSmall());
        return new StringEncoders(type, pays && type.isText() && !direct[stored.getId()], threshold);
    }

    private record Members(List<ColumnWriter> members) implements ValueEncoder {
        @Override
        public void startGroup(Positions positions) {}

        @Override
        public void write(Vector values, Statistics group) throws IOException {
            for (int index = 0; index < members.size(); index++) {
                members.get(index).write(((StructVector) values).members().get(index));
            }
        }

        @Override
        public OrcProto.ColumnEncoding.Builder finishStripe(List<Positions> groups) {
            return ValueEncoder.encoding(DIRECT);
        }
    }

    /** The parts are the elements of an array, or the keys and values of a map. */
    private record Lists(IntegerRuns lengths, List<ColumnWriter> parts) implements ValueEncoder {
        @Override
        public void startGroup(Positions positions) throws IOException {
            lengths.recordPosition(positions);
        }

        @Override
        public void write(Vector values, Statistics group) throws IOException {
            ListVector lists = ((ListVector) values).packed();
            long[] sizes = new long[lists.size()];
            Arrays.setAll(sizes, lists::length);
            lengths.write(sizes);
            group.add(Totals.of(sizes));
            if (parts.size() == 1) {
                parts.get(0).write(lists.elements());
            } else {
                new Members(parts).write(lists.elements(), group);
            }
        }

        @Override
        public OrcProto.ColumnEncoding.Builder finishStripe(List<Positions> groups) throws IOException {
            lengths.flush();
            return ValueEncoder.encoding(DIRECT_V2);
        }
    }
}
