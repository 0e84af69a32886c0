package dev.tenon.storage.format.text;

import dev.tenon.storage.format.text.line.LineBuffer;
import dev.tenon.storage.format.text.line.MapKeys;
import dev.tenon.storage.format.text.line.RowSpelling;
import dev.tenon.storage.format.text.line.ScalarText;
import dev.tenon.storage.format.text.line.Unwritable;
import dev.tenon.value.Utf8;
import dev.tenon.vector.ListVector;
import dev.tenon.vector.LongVector;
import dev.tenon.vector.StructVector;
import dev.tenon.vector.Type;
import dev.tenon.vector.Vector;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Spells values as {@link LineParser} reads them. A byte at which it would cut a value is escaped, or else the value is refused. */
final class DelimitedSpelling implements RowSpelling {
    private static final String OTHER_NULL = "NULL DEFINED AS";
    private static final String OTHER_DELIMITERS =
            "Give each level and the escape a character of its own in the ROW FORMAT";

    private final TextFormat format;
    private final LineBuffer line;
    private final boolean escapes;
    private final Place wholeLine;
    private final Place[] columns;

    DelimitedSpelling(TextFormat format, LineBuffer line) {
        this.format = format;
        this.line = line;
        escapes = format.escape() != TextFormat.NO_ESCAPE;
        boolean[] lineEnds = new boolean[256];
        lineEnds['\n'] = format.lines().delimiter() == null;
        lineEnds['\r'] = lineEnds['\n'];
        wholeLine = new Place(Type.struct(format.columns()), 0, lineEnds, format.lastTakesRest());
        columns = wholeLine.parts.toArray(Place[]::new);
    }

    @Override
    public void write(int column, Vector values, int row) {
        byte[] longSeparator = format.longSeparator();
        if (longSeparator == null && column > 0) {
            wholeLine.separate();
        }
        int start = line.size();
        columns[column].write(values, row);
        if (longSeparator != null) {
            endField(start, longSeparator, column == columns.length - 1);
        }
    }

    /** The first separator that a reader finds must be the one after the field. */
    private void endField(int start, byte[] separator, boolean last) {
        int end = line.size();
        if (!last) {
            line.put(separator);
        }
        if (Utf8.indexOf(line.data(), start, line.size(), separator, 0, separator.length) != (last ? -1 : end)) {
            throw new Unwritable("holds the delimiter, or ends as that starts", "Choose another field.delim");
        }
    }

    /** Where the values of a column, or of one of its parts, stand in a line. */
    private final class Place {
        private final Type type;
        private final int level;
        /** The bytes at which a reader ends the value. */
        private final boolean[] cuts;
        /** Those, and the others that are escaped. */
        private final boolean[] special;

        private final boolean canBeNull;
        private final List<Place> parts = new ArrayList<>();

        // For a map: the vector last seen, and what a reader would keep of it.
        private @Nullable ListVector maps;
        private @Nullable ListVector distinctMaps;

        /** With {@code lastTakesRest}, the last member of a struct is not cut at the struct's separator. */
        Place(Type type, int level, boolean[] cuts, boolean lastTakesRest) {
            this.type = type;
            this.level = level;
            this.cuts = cuts;
            special = cuts.clone();
            if (escapes) {
                special['\n'] = true;
                special['\r'] = true;
                special[format.escape() & 0xFF] = true;
            }
            canBeNull = holdsNullText();
            if (type.isNested()) {
                boolean[] inner = cuts.clone();
                inner[format.separators()[level] & 0xFF] |= level > 0 || format.longSeparator() == null;
                if (type.layout() == Type.Layout.LIST) {
                    parts.add(new Place(type.elementType(), level + 1, inner, type.kind() == Type.Kind.MAP));
                } else {
                    addMembers(inner, lastTakesRest);
                }
            }
        }

        /** A union's first member is its tag. */
        private void addMembers(boolean[] inner, boolean lastTakesRest) {
            List<Type> members = type.memberTypes();
            for (int index = 0; index < members.size(); index++) {
                boolean last =
                        type.kind() == Type.Kind.UNION ? index > 0 : lastTakesRest && index == members.size() - 1;
                parts.add(new Place(members.get(index), level + 1, last ? cuts : inner, false));
            }
        }

        /** NULL is written as it is, so it must not be cut, nor escape what follows it. */
        private boolean holdsNullText() {
            byte[] text = format.nullText();
            int index = 0;
            for (; index < text.length; index++) {
                if (cuts[text[index] & 0xFF]) {
                    return false;
                }
                if (text[index] == format.escape() && (++index == text.length || isLineEnd(text[index]))) {
                    return false;
                }
            }
            return true;
        }

        void write(Vector values, int row) {
            if (values.isNull(row)) {
                if (!canBeNull) {
                    throw new Unwritable(
                            "is or holds a NULL, whose spelling has a delimiter", "Choose another " + OTHER_NULL);
                }
                line.put(format.nullText());
                return;
            }
            int start = line.size();
            if (values instanceof ListVector lists) {
                writeItems(lists, row);
            } else if (values instanceof StructVector struct) {
                writeMembers(struct, row);
            } else {
                writeScalar(ScalarText.of(
                        type.kind() == Type.Kind.BINARY && !format.base64() ? Type.STRING : type,
                        values,
                        row,
                        format.times()));
            }
            if (line.endsAs(start, format.nullText())) {
                throw !type.isNested() || start == line.size()
                        ? Unwritable.likeNull(format.nullText(), OTHER_NULL)
                        : new Unwritable(
                                "has just one item, a NULL, and is spelt as if it were NULL itself",
                                "Replace that item with coalesce");
            }
        }

        private void writeItems(ListVector lists, int row) {
            if (type.kind() == Type.Kind.MAP && distinct(lists).length(row) < lists.length(row)) {
                throw new Unwritable("is a map with a NULL or repeated key, which text drops", "Leave that row out");
            }
            int start = line.size();
            for (int index = 0; index < lists.length(row); index++) {
                if (index > 0) {
                    separate();
                }
                parts.get(0).write(lists.elements(), lists.start(row) + index);
            }
            if (lists.length(row) > 0 && line.size() == start && format.nullText().length > 0) {
                throw new Unwritable(
                        "is an array of one empty item, which is spelt as an empty array is",
                        "Make it NULL, as split(nullif(s, ''), ',') does");
            }
        }

        @SuppressWarnings("ReferenceEquality")
        private ListVector distinct(ListVector lists) {
            if (lists != maps || distinctMaps == null) {
                maps = lists;
                distinctMaps = MapKeys.distinct(type, lists.packed(), MapKeys.Winner.FIRST);
            }
            return distinctMaps;
        }

        private void writeMembers(StructVector struct, int row) {
            List<Vector> members = struct.members();
            parts.get(0).write(members.get(0), row);
            if (type.kind() == Type.Kind.UNION) {
                int chosen = 1 + (int) ((LongVector) members.get(0)).values()[row];
                separate();
                parts.get(chosen).write(members.get(chosen), row);
                return;
            }
            for (int index = 1; index < members.size(); index++) {
                separate();
                parts.get(index).write(members.get(index), row);
            }
        }

        void separate() {
            byte separator = format.separators()[level];
            if (cuts[separator & 0xFF] || separator == format.escape()) {
                throw new Unwritable(
                        "needs a delimiter (byte " + (separator & 0xFF) + ") that has another meaning too",
                        OTHER_DELIMITERS);
            }
            line.put(separator);
        }

        private void writeScalar(ScalarText text) {
            byte[] data = text.data();
            int forced = escapes && text.spells(format.nullText()) ? escapable(text) : -1;
            int plain = text.start();
            for (int index = plain; index < text.end(); index++) {
                if (special[data[index] & 0xFF] || index == forced) {
                    line.put(data, plain, index);
                    escape(data[index]);
                    plain = index + 1;
                }
            }
            line.put(data, plain, text.end());
        }

        /** Where a needless escape tells a value from the NULL that is spelt alike, or -1. */
        private int escapable(ScalarText text) {
            for (int index = text.start(); index < text.end(); index++) {
                if (text.data()[index] >= 0 && !meansLineEnd(text.data()[index])) {
                    return index;
                }
            }
            return -1;
        }

        private void escape(byte next) {
            if (!escapes || cuts[format.escape() & 0xFF] || meansLineEnd(next)) {
                throw new Unwritable(
                        "holds a delimiter or line end (byte " + (next & 0xFF) + ")",
                        escapes ? OTHER_DELIMITERS : "Add ESCAPED BY '\\\\' to the ROW FORMAT");
            }
            line.put(format.escape());
            line.put(next == '\n' ? 'n' : next == '\r' ? 'r' : next);
        }
    }

    private static boolean isLineEnd(byte next) {
        return next == '\n' || next == '\r';
    }

    /** After the escape. */
    private static boolean meansLineEnd(byte next) {
        return next == 'n' || next == 'r';
    }
}
