package dev.tenon.storage.format.parquet.file;

/**
 * Where a node lies in the schema. Each entry of a column has a definition level, which counts the optional and repeated nodes above
 * it that are there, and a repetition level, which says in which list it starts a new element.
 *
 * @param repetition how many lists the node lies within. An entry with a higher level goes on within one value of the node
 * @param slot the least definition level at which the node has a value, if only NULL. Below it, a list above is empty or NULL
 * @param present the least definition level at which that value is not NULL
 */
public record Levels(int repetition, int slot, int present) {
    public static final Levels ROOT = new Levels(0, 0, 0);

    public Levels optional() {
        return new Levels(repetition, slot, present + 1);
    }

    public Levels repeated() {
        return new Levels(repetition + 1, present + 1, present + 1);
    }
}
