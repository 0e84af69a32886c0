package dev.tenon.storage.format.parquet.write;

import dev.tenon.storage.format.parquet.encoding.PageOutput;
import dev.tenon.vector.LongVector;
import dev.tenon.vector.Vector;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.Encoding;

/** Booleans. */
final class BitBuffer implements ValueBuffer {
    private final Numbers bits = new Numbers();
    private int least = 1;
    private int greatest;

    @Override
    public void add(Vector values) {
        for (long value : ((LongVector) values).values()) {
            bits.add((int) value);
            least &= (int) value;
            greatest |= (int) value;
        }
    }

    @Override
    public Encoding endPage(PageOutput page) {
        page.putBits(bits.array(), 0, bits.size(), 1);
        bits.clear();
        return Encoding.PLAIN;
    }

    @Override
    public int writeDictionary(PageOutput page) {
        return 0;
    }

    @Override
    public long dictionaryMemory() {
        return 0;
    }

    @Override
    public void describe(ColumnMetaData chunk) {
        if (least <= greatest) {
            chunk.getStatistics().setMin_value(new byte[] {(byte) least}).setMax_value(new byte[] {(byte) greatest});
        }
    }
}
