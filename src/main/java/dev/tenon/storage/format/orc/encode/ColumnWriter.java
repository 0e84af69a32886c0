package dev.tenon.storage.format.orc.encode;

import static java.util.Objects.requireNonNull;

import dev.tenon.vector.Rows;
import dev.tenon.vector.Vector;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.orc.OrcProto;
import org.apache.orc.OrcProto.Stream.Kind;
import org.apache.orc.PhysicalWriter;
import org.apache.orc.TypeDescription;
import org.apache.orc.impl.StreamName;
import org.apache.orc.util.BloomFilter;
import org.apache.orc.util.BloomFilterIO;
import org.jspecify.annotations.Nullable;

/** What all columns have in common: which values are present, the index of row groups, and statistics. */
final class ColumnWriter {
    private final TypeDescription type;
    private final ValueEncoder.Factory encoders;
    private final Supplier<@Nullable BloomFilter> blooms;
    private final Statistics ofFile;
    private final List<Positions> positions = new ArrayList<>();
    private final List<OrcProto.ColumnStatistics> ofGroups = new ArrayList<>();
    private final OrcProto.BloomFilterIndex.Builder bloomIndex = OrcProto.BloomFilterIndex.newBuilder();
    private @Nullable ValueEncoder values;
    private Flags present = new Flags();
    private Statistics ofGroup;
    private Statistics ofStripe;
    private long bloomBytes;

    /** {@code blooms} gives each row group's filter, if the column has any. */
    ColumnWriter(TypeDescription type, ValueEncoder.Factory encoders, Supplier<@Nullable BloomFilter> blooms) {
        this.type = type;
        this.encoders = encoders;
        this.blooms = blooms;
        ofGroup = new Statistics(type, null);
        ofStripe = new Statistics(type, null);
        ofFile = new Statistics(type, null);
    }

    void startStripe(Streams streams) throws IOException {
        values = encoders.open(streams, type.getId());
    }

    void startGroup() throws IOException {
        ofGroup = new Statistics(type, blooms.get());
        present.startGroup();
        positions.add(new Positions());
        requireNonNull(values).startGroup(positions.get(positions.size() - 1));
    }

    void write(Vector column) throws IOException {
        boolean[] nulls = column.nulls();
        Vector kept = column;
        if (nulls == null) {
            present.addSet(column.size());
        } else {
            present.addInverse(nulls);
            int[] rows = Rows.where(nulls, false);
            kept = column.gather(rows, 0, rows.length);
        }
        if (kept.size() < column.size()) {
            ofGroup.stock().setNull();
        }
        if (kept.size() > 0) {
            ofGroup.stock().increment(kept.size());
            requireNonNull(values).write(kept, ofGroup);
        }
    }

    void finishGroup() {
        ofGroups.add(ofGroup.serialize().build());
        ofStripe.add(ofGroup);
        BloomFilter bloom = ofGroup.bloom();
        if (bloom != null) {
            OrcProto.BloomFilter.Builder entry = OrcProto.BloomFilter.newBuilder();
            BloomFilterIO.serialize(entry, bloom);
            bloomIndex.addBloomFilter(entry);
            bloomBytes += bloom.sizeInBytes();
        }
    }

    long bytes() {
        return present.bytes() + requireNonNull(values).bytes() + bloomBytes;
    }

    /** Writes out all that it holds. Without {@code indexed}, the stripe is one group. */
    OrcProto.ColumnEncoding finishStreams(Streams streams, boolean indexed) throws IOException {
        OrcProto.ColumnEncoding.Builder encoding = requireNonNull(values).finishStripe(positions);
        List<Positions> ofFlags =
                Stream.generate(Positions::new).limit(positions.size()).toList();
        if (!present.areAllSet()) {
            present.writeTo(streams.open(type.getId(), Kind.PRESENT), ofFlags);
        }
        if (indexed) {
            OrcProto.RowIndex.Builder index = OrcProto.RowIndex.newBuilder();
            for (int group = 0; group < positions.size(); group++) {
                index.addEntry(OrcProto.RowIndexEntry.newBuilder()
                        .addAllPositions(ofFlags.get(group).all())
                        .addAllPositions(positions.get(group).all())
                        .setStatistics(ofGroups.get(group)));
            }
            streams.file().writeIndex(new StreamName(type.getId(), Kind.ROW_INDEX), index);
        }
        if (bloomIndex.getBloomFilterCount() > 0) {
            streams.file().writeBloomFilter(new StreamName(type.getId(), Kind.BLOOM_FILTER_UTF8), bloomIndex);
            encoding.setBloomEncoding(BloomFilterIO.Encoding.CURRENT.getId());
        }
        present = new Flags();
        positions.clear();
        ofGroups.clear();
        bloomIndex.clear();
        bloomBytes = 0;
        return encoding.build();
    }

    /** Once the streams are flushed, so that their size is known. */
    void finishStripe(PhysicalWriter file) throws IOException {
        ofStripe.stock().updateByteCount(file.getFileBytes(type.getId(), null));
        file.writeStatistics(new StreamName(type.getId(), Kind.STRIPE_STATISTICS), ofStripe.serialize());
        ofFile.add(ofStripe);
        ofStripe = new Statistics(type, null);
    }

    void finishFile(PhysicalWriter file) throws IOException {
        file.writeStatistics(new StreamName(type.getId(), Kind.FILE_STATISTICS), ofFile.serialize());
    }
}
