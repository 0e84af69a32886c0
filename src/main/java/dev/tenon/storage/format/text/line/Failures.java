package dev.tenon.storage.format.text.line;

import dev.tenon.storage.table.Oddities;
import dev.tenon.vector.BytesVector;
import dev.tenon.vector.Vector;

/** Counts the texts of one file that were no values of their columns' types. */
public final class Failures {
    private final String path;
    private Oddities oddities = Oddities.NONE;

    public Failures(String path) {
        this.path = path;
    }

    public Oddities oddities() {
        return oddities;
    }

    /** Returns the values. A blank text is the usual way to leave one out, and is no failure. */
    public Vector note(BytesVector text, Vector values, String column) {
        int count = 0;
        int first = 0;
        for (int row = 0; row < text.size(); row++) {
            if (values.isNull(row)
                    && !text.isNull(row)
                    && text.length(row) > 0
                    && !text.textAt(row).isBlank()) {
                first = count++ == 0 ? row : first;
            }
        }
        if (count > 0) {
            oddities = oddities.plus(Oddities.unparsed(path, count, column, text.textAt(first)));
        }
        return values;
    }

    public void note(Oddities.Kind kind, Line line) {
        oddities = oddities.plus(Oddities.one(kind, path, line.beginning()));
    }
}
