package dev.tenon.expression;

import dev.tenon.vector.BytesVector;
import dev.tenon.vector.LongVector;
import dev.tenon.vector.Nulls;
import dev.tenon.vector.PairVector;
import dev.tenon.vector.Vector;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The evaluated arguments of a function that is NULL where any of them is, and the NULL flags of its result. */
final class Operands {
    private final Vector[] vectors;
    private final NullFlags nulls;

    Operands(List<Kernel> arguments, Input input) {
        vectors = new Vector[arguments.size()];
        boolean[] inherited = null;
        for (int index = 0; index < vectors.length; index++) {
            vectors[index] = arguments.get(index).evaluate(input);
            inherited = Nulls.either(inherited, vectors[index].nulls());
        }
        nulls = new NullFlags(input.size(), inherited);
    }

    long word(int index, int row) {
        return ((LongVector) vectors[index]).values()[row];
    }

    double number(int index, int row) {
        return Words.toDouble(word(index, row));
    }

    BigDecimal decimal(int index, int row, int scale) {
        return Decimals.get(vectors[index], row, scale);
    }

    BytesVector bytes(int index) {
        return (BytesVector) vectors[index];
    }

    String text(int index, int row) {
        return bytes(index).textAt(row);
    }

    LocalDate date(int index, int row) {
        return LocalDate.ofEpochDay(word(index, row));
    }

    /** The whole seconds of a timestamp since 1970. */
    long seconds(int index, int row) {
        return ((PairVector) vectors[index]).high()[row];
    }

    LocalDateTime time(int index, int row) {
        int nanoseconds = (int) ((PairVector) vectors[index]).low()[row];
        return LocalDateTime.ofEpochSecond(seconds(index, row), nanoseconds, ZoneOffset.UTC);
    }

    boolean isNull(int row) {
        return nulls.isSet(row);
    }

    /** Makes the result NULL, and gives a word to lie under it. */
    long noAnswer(int row) {
        nulls.set(row);
        return 0;
    }

    boolean @Nullable [] nulls() {
        return nulls.toArray();
    }
}
