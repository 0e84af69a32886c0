package dev.tenon.function.define;

import dev.tenon.expression.Input;
import dev.tenon.expression.Kernel;
import dev.tenon.value.Decimals;
import dev.tenon.value.NullFlags;
import dev.tenon.value.Words;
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
public final class Operands {
    private final Vector[] vectors;
    private final NullFlags nulls;

    public Operands(List<Kernel> arguments, Input input) {
        vectors = new Vector[arguments.size()];
        boolean[] inherited = null;
        for (int index = 0; index < vectors.length; index++) {
            vectors[index] = arguments.get(index).evaluate(input);
            inherited = Nulls.either(inherited, vectors[index].nulls());
        }
        nulls = new NullFlags(input.size(), inherited);
    }

    public long word(int index, int row) {
        return ((LongVector) vectors[index]).values()[row];
    }

    public double number(int index, int row) {
        return Words.toDouble(word(index, row));
    }

    public BigDecimal decimal(int index, int row, int scale) {
        return Decimals.get(vectors[index], row, scale);
    }

    public Vector vector(int index) {
        return vectors[index];
    }

    public BytesVector bytes(int index) {
        return (BytesVector) vectors[index];
    }

    public String text(int index, int row) {
        return bytes(index).textAt(row);
    }

    public LocalDate date(int index, int row) {
        return LocalDate.ofEpochDay(word(index, row));
    }

    /** The whole seconds of a timestamp since 1970. */
    public long seconds(int index, int row) {
        return ((PairVector) vectors[index]).high()[row];
    }

    public LocalDateTime time(int index, int row) {
        int nanoseconds = (int) ((PairVector) vectors[index]).low()[row];
        return LocalDateTime.ofEpochSecond(seconds(index, row), nanoseconds, ZoneOffset.UTC);
    }

    public boolean isNull(int row) {
        return nulls.isSet(row);
    }

    /** Makes the result NULL, and gives a word to lie under it. */
    public long noAnswer(int row) {
        nulls.set(row);
        return 0;
    }

    public boolean @Nullable [] nulls() {
        return nulls.toArray();
    }
}
