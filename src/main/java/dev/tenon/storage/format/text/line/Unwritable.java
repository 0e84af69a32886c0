package dev.tenon.storage.format.text.line;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tenon.common.Spelling;

/** A value has no spelling that is read back as itself. The message says why, and what to do, to follow "a value of column c". */
public final class Unwritable extends RuntimeException {
    private static final long serialVersionUID = 1;

    public Unwritable(String trouble, String remedy) {
        super(trouble + ". " + remedy + ", or write ORC.");
    }

    /** For a value that is not NULL, and is spelt as NULL is. */
    public static Unwritable likeNull(byte[] nullText, String property) {
        return nullText.length == 0
                ? new Unwritable(
                        "is empty, which is how NULL is spelt", "Make it NULL with nullif, choose another " + property)
                : new Unwritable(
                        "is spelt " + Spelling.quoted(new String(nullText, UTF_8)) + ", as NULL is",
                        "Make it NULL with nullif, choose another " + property);
    }
}
