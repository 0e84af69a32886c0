package dev.tenon.sql.bind.term;

import dev.tenon.expression.Coercions;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Literal;
import dev.tenon.sql.syntax.Term;
import dev.tenon.vector.Type;
import java.util.List;
import java.util.stream.IntStream;

/** How Hive compares a number with a constant, which depends on how the constant is written. */
public final class ComputedConstants {
    private ComputedConstants() {}

    /** A double or a text that is written out takes the type of a FLOAT or a DECIMAL. One that is computed does not. */
    public static List<Expression> beside(Term.Apply apply, List<Expression> operands) {
        List<Type> computed = IntStream.range(0, operands.size())
                .filter(index -> operands.get(index) instanceof Literal
                        && !isWrittenOut(apply.arguments().get(index)))
                .mapToObj(index -> operands.get(index).type())
                .toList();
        boolean doubles = computed.contains(Type.DOUBLE);
        boolean texts = computed.stream().anyMatch(Type::isText);
        return operands.stream()
                .map(operand -> (operand.type().equals(Type.FLOAT) && (doubles || texts))
                                || (operand.type().kind() == Type.Kind.DECIMAL && doubles)
                        ? Coercions.cast(operand, Type.DOUBLE)
                        : operand)
                .toList();
    }

    private static boolean isWrittenOut(Term term) {
        return term instanceof Term.Constant
                || (term instanceof Term.Apply apply
                        && apply.function().equals("negative")
                        && isWrittenOut(apply.arguments().get(0)));
    }
}
