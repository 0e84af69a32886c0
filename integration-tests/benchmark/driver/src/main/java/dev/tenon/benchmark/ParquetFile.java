package dev.tenon.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.orc.TypeDescription;
import org.apache.parquet.ParquetReadOptions;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.ColumnReader;
import org.apache.parquet.column.impl.ColumnReadStoreImpl;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.example.DummyRecordConverter;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.io.LocalInputFile;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.PrimitiveType;

/** A result of DuckDB's, or part of one of Tenon's. Equal rows have the same digest here as in ORC. */
record ParquetFile(Path file) implements Output {
    @Override
    public Digest digest() {
        return IntStream.range(0, rowGroups().size())
                .parallel()
                .mapToObj(this::digest)
                .reduce(Digest.EMPTY, Digest::plus);
    }

    @Override
    public long bytes() {
        return file.toFile().length();
    }

    @Override
    public boolean isCompressedWith(String codec) {
        return rowGroups().stream()
                .flatMap(group -> group.getColumns().stream())
                .allMatch(column -> column.getCodec() == CompressionCodecName.valueOf(codec));
    }

    private List<BlockMetaData> rowGroups() {
        try (ParquetFileReader reader = open()) {
            return reader.getRowGroups();
        } catch (IOException failure) {
            throw new RunFailure("Cannot read " + file + ": " + failure, failure);
        }
    }

    private ParquetFileReader open() throws IOException {
        return ParquetFileReader.open(
                new LocalInputFile(file),
                ParquetReadOptions.builder(new PlainParquetConfiguration()).build());
    }

    private Digest digest(int rowGroup) {
        try (ParquetFileReader reader = open();
                PageReadStore pages = reader.readRowGroup(rowGroup)) {
            MessageType schema = reader.getFileMetaData().getSchema();
            ColumnReadStoreImpl columns = new ColumnReadStoreImpl(
                    pages,
                    new DummyRecordConverter(schema).getRootConverter(),
                    schema,
                    reader.getFileMetaData().getCreatedBy());
            long[] hashes = new long[Math.toIntExact(pages.getRowCount())];
            Arrays.fill(
                    hashes,
                    RowHash.start(schema.getColumns().stream()
                            .map(column -> orcType(column.getPrimitiveType()))
                            .toList()));
            schema.getColumns().forEach(column -> fold(hashes, column, columns.getColumnReader(column)));
            return Digest.ofHashes(hashes, hashes.length);
        } catch (IOException failure) {
            throw new RunFailure("Cannot read " + file + ": " + failure, failure);
        }
    }

    private static void fold(long[] hashes, ColumnDescriptor column, ColumnReader values) {
        PrimitiveType.PrimitiveTypeName type = column.getPrimitiveType().getPrimitiveTypeName();
        TypeDescription orcType = orcType(column.getPrimitiveType());
        for (int row = 0; row < hashes.length; row++) {
            hashes[row] = values.getCurrentDefinitionLevel() < column.getMaxDefinitionLevel()
                    ? RowHash.withNull(hashes[row])
                    : switch (type) {
                        case INT32 -> RowHash.withNumber(hashes[row], values.getInteger());
                        case INT64 -> RowHash.withNumber(hashes[row], values.getLong());
                        case FIXED_LEN_BYTE_ARRAY ->
                            withDecimal(hashes[row], orcType, values.getBinary().getBytesUnsafe());
                        default ->
                            RowHash.withText(hashes[row], values.getBinary().getBytesUnsafe());
                    };
            values.consume();
        }
    }

    /** ORC's reader gives a short decimal as a number, and a long one as a text without zeros at its end. */
    private static long withDecimal(long hash, TypeDescription type, byte[] bytes) {
        BigInteger unscaled = new BigInteger(bytes);
        if (type.getPrecision() <= TypeDescription.MAX_DECIMAL64_PRECISION) {
            return RowHash.withNumber(hash, unscaled.longValueExact());
        }
        String text =
                new BigDecimal(unscaled, type.getScale()).stripTrailingZeros().toPlainString();
        return RowHash.withText(hash, text.getBytes(UTF_8));
    }

    private static TypeDescription orcType(PrimitiveType type) {
        if (type.getLogicalTypeAnnotation() instanceof LogicalTypeAnnotation.DecimalLogicalTypeAnnotation decimal) {
            return TypeDescription.fromString("decimal(" + decimal.getPrecision() + "," + decimal.getScale() + ")");
        }
        if (type.getLogicalTypeAnnotation() instanceof LogicalTypeAnnotation.DateLogicalTypeAnnotation) {
            return TypeDescription.createDate();
        }
        return switch (type.getPrimitiveTypeName()) {
            case INT32 -> TypeDescription.createInt();
            case INT64 -> TypeDescription.createLong();
            case BINARY -> TypeDescription.createString();
            default -> throw new RunFailure("The digest does not cover Parquet's " + type + ".");
        };
    }
}
