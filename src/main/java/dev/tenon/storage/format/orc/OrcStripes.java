package dev.tenon.storage.format.orc;

import static java.util.Objects.requireNonNull;

import dev.tenon.common.Units;
import dev.tenon.fs.InputFile;
import dev.tenon.storage.table.WrittenFile;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.Path;
import org.apache.orc.CompressionKind;
import org.apache.orc.OrcFile;
import org.apache.orc.Reader;
import org.apache.orc.StripeInformation;
import org.apache.orc.StripeStatistics;
import org.apache.orc.impl.MemoryManagerImpl;
import org.apache.orc.impl.PhysicalFsWriter;
import org.apache.orc.impl.WriterImpl;
import org.apache.orc.impl.writer.WriterEncryptionVariant;

/** Copies the stripes of ORC files as they are. ORC's own merge opens files itself, and leaves out those that it dislikes. */
final class OrcStripes {
    private OrcStripes() {}

    /** The parts were all written with these properties. */
    static void concatenate(
            List<WrittenFile> parts,
            Map<String, String> properties,
            Path file,
            FSDataOutputStream out,
            Configuration configuration)
            throws IOException {
        WriterImpl writer = null;
        for (WrittenFile part : parts) {
            try (InputFile in = new InputFile(part.path(), part.bytes(), configuration)) {
                Reader reader = OrcFooter.open(in, configuration);
                if (writer == null) {
                    Configuration settings = OrcSettings.toConfiguration(properties);
                    OrcFile.WriterOptions options = OrcFile.writerOptions(settings)
                            .setSchema(reader.getSchema())
                            .useUTCTimestamp(true)
                            .memory(new MemoryManagerImpl(Units.GB));
                    if (reader.getCompressionKind() != CompressionKind.NONE) {
                        options.enforceBufferSize().bufferSize(reader.getCompressionSize());
                    }
                    options.physicalWriter(new PhysicalFsWriter(out, options, new WriterEncryptionVariant[0]));
                    writer = new WriterImpl(null, file, options);
                }
                writer.increaseCompressionSize(reader.getCompressionSize());
                append(reader, in, writer);
            }
        }
        requireNonNull(writer).close();
    }

    private static void append(Reader reader, InputFile in, WriterImpl writer) throws IOException {
        List<StripeStatistics> statistics = reader.getStripeStatistics();
        for (int index = 0; index < statistics.size(); index++) {
            StripeInformation stripe = reader.getStripes().get(index);
            byte[] bytes = new byte[Math.toIntExact(stripe.getLength())];
            in.readFully(stripe.getOffset(), bytes);
            writer.appendStripe(bytes, 0, bytes.length, stripe, new StripeStatistics[] {statistics.get(index)});
        }
    }
}
