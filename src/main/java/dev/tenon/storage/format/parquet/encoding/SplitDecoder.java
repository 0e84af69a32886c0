package dev.tenon.storage.format.parquet.encoding;

import dev.tenon.vector.Vector;

/** BYTE_STREAM_SPLIT: the first bytes of all values, then their second bytes, and so on. */
final class SplitDecoder implements ValueDecoder {
    private final Physical type;
    private final int width;
    private final int total;
    private final PageInput firstBytes;

    SplitDecoder(Physical type, int width, PageInput page) {
        Malformed.unless(page.remaining() % width == 0, "a page holds part of a value");
        this.type = type;
        this.width = width;
        total = page.remaining() / width;
        firstBytes = page.part(total);
    }

    @Override
    public long stringBytes() {
        return type.isBytes() ? width : 0;
    }

    @Override
    public Vector read(int count) {
        byte[] data = firstBytes.data();
        int start = firstBytes.take(count);
        byte[] plain = new byte[count * width];
        for (int place = 0; place < width; place++) {
            for (int index = 0; index < count; index++) {
                plain[index * width + place] = data[start + place * total + index];
            }
        }
        return new PlainDecoder(type, width, new PageInput(plain, 0, plain.length), count).read(count);
    }
}
