package dev.tenon.storage.format.orc.encode;

import dev.tenon.storage.format.Libdeflate;
import dev.tenon.storage.format.orc.codec.Deflate;
import java.io.IOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.apache.orc.OrcFile;
import org.apache.orc.OrcProto.Stream.Kind;
import org.apache.orc.PhysicalWriter;
import org.apache.orc.impl.OutStream;
import org.apache.orc.impl.SerializationUtils;
import org.apache.orc.impl.StreamName;
import org.apache.orc.impl.writer.StreamOptions;

/** The streams of the stripe that is being written. */
final class Streams {
    private final PhysicalWriter file;
    private final OrcFile.CompressionStrategy strategy;
    private final Map<StreamName, OutStream> open = new HashMap<>();
    private final Set<StreamName> everUsed = new HashSet<>();

    Streams(PhysicalWriter file, OrcFile.CompressionStrategy strategy) {
        this.file = file;
        this.strategy = strategy;
    }

    PhysicalWriter file() {
        return file;
    }

    OutStream open(int column, Kind kind) throws IOException {
        StreamName name = new StreamName(column, kind);
        StreamOptions stock = SerializationUtils.getCustomizedCodec(file.getStreamOptions(), strategy, kind);
        StreamOptions options = Deflate.replacing(
                        stock.getCodec(),
                        strategy == OrcFile.CompressionStrategy.SPEED ? Libdeflate.FAST : Libdeflate.SMALL)
                .map(codec -> new StreamOptions(stock).withCodec(codec, codec.getDefaultOptions()))
                .orElse(stock);
        OutStream stream = new OutStream(name, options, file.createDataStream(name));
        open.put(name, stream);
        everUsed.add(name);
        return stream;
    }

    long bytes() {
        return open.values().stream().mapToLong(OutStream::getBufferSize).sum();
    }

    /** A stream of an earlier stripe would otherwise stand in this one too, empty. */
    void finishStripe() throws IOException {
        for (StreamName name : everUsed) {
            OutStream stream = open.remove(name);
            if (stream == null) {
                file.createDataStream(name).suppress();
            } else {
                stream.flush();
            }
        }
    }
}
