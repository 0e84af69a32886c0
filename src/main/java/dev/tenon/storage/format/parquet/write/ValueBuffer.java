package dev.tenon.storage.format.parquet.write;

import dev.tenon.storage.format.parquet.encoding.PageOutput;
import dev.tenon.vector.Vector;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.Encoding;

/** The values of one chunk of a leaf, of which none is NULL: those of the page in hand, and the dictionary and range of them all. */
interface ValueBuffer {
    void add(Vector values);

    /** Moves the values in hand to the end of a page, and says how it spelt them. */
    Encoding endPage(PageOutput page);

    /** Returns the number of its entries, which is 0 if there is none. */
    int writeDictionary(PageOutput page);

    /** Depends on the values alone, and not on how they came in batches. */
    long dictionaryMemory();

    void describe(ColumnMetaData chunk);
}
