package dev.tenon.expression;

import dev.tenon.common.TenonException;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Type;
import dev.tenon.vector.Values;
import dev.tenon.vector.Vector;
import dev.tenon.vector.Vectors;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Computes one expression over batches, for one thread. Bad data gives NULL rather than an error, unless the
 * expression says that it {@linkplain Expression#canFail can fail}.
 */
public final class Evaluator {
    private static final Batch ONE_ROW = new Batch(1, List.of());

    private final Kernel kernel;
    private final Pieces pieces;

    private Evaluator(Kernel kernel, boolean repeatable) {
        pieces = new Pieces(Integer.MAX_VALUE, repeatable);
        this.kernel = kernel;
    }

    /** Prepares for batches whose columns are those of {@code layout}, in that order. */
    public static Evaluator compile(Expression expression, List<Column> layout) {
        return new Evaluator(kernel(expression, layout), expression.isDeterministic());
    }

    static Kernel kernel(Expression expression, List<Column> layout) {
        return expression.match(column -> read(column, layout), Kernel.Constant::new, call -> compute(call, layout));
    }

    private static Kernel compute(Call call, List<Column> layout) {
        List<Kernel> arguments = new ArrayList<>();
        for (Expression argument : call.arguments()) {
            arguments.add(kernel(argument, layout));
        }
        Kernel function = call.routine().implementation().compile(call, arguments);
        return canBeWide(call.type()) ? counted(call, function, arguments) : function;
    }

    private static Kernel read(Column column, List<Column> layout) {
        int position = layout.indexOf(column);
        if (position < 0) {
            throw new IllegalArgumentException(column + " is not among " + layout);
        }
        return input -> input.column(position);
    }

    static boolean canBeWide(Type type) {
        return type.isNested() || type.layout() == Type.Layout.BYTES;
    }

    /**
     * Counts a call's result against the allowance. Before that it counts the arguments that nobody has, since a constant or a
     * string from a dictionary costs nothing until it is copied for each row.
     */
    private static Kernel counted(Call call, Kernel function, List<Kernel> arguments) {
        List<Kernel> copied = IntStream.range(0, call.traits().role() == Traits.Role.PICKS ? 0 : arguments.size())
                .filter(index -> !(call.argument(index) instanceof Call)
                        && canBeWide(call.argument(index).type()))
                .mapToObj(arguments::get)
                .toList();
        return input -> {
            long bytes = call.type().isNested() ? (long) Long.BYTES * arguments.size() * input.size() : 0;
            for (Kernel argument : copied) {
                bytes += argument instanceof Kernel.Constant constant
                        ? constant.row().logicalBytes() * input.size()
                        : argument.evaluate(input).logicalBytes();
            }
            input.allowance().requireRoomFor(bytes);
            Vector result = function.evaluate(input);
            input.allowance().spend(result.logicalBytes());
            return result;
        };
    }

    /** The whole result at once. Where that may be large, use a {@link Projection}. */
    public Vector evaluate(Batch batch) {
        List<Vector> parts = new ArrayList<>();
        int first = 0;
        do {
            Pieces.Made<Vector> made = pieces.next(batch, first, kernel::evaluate);
            parts.add(made.result());
            first += made.rows();
        } while (first < batch.size());
        return Vectors.concatenate(parts);
    }

    /** The rows where a boolean is TRUE, in order. */
    public int[] matching(Batch batch) {
        Pieces.Made<int[]> made = pieces.next(batch, 0, kernel::matching);
        if (made.rows() == batch.size()) {
            return made.result();
        }
        int[] rows = Arrays.copyOf(made.result(), batch.size());
        int count = made.result().length;
        for (int first = made.rows(); first < batch.size(); first += made.rows()) {
            made = pieces.next(batch, first, kernel::matching);
            for (int row : made.result()) {
                rows[count++] = first + row;
            }
        }
        return Arrays.copyOf(rows, count);
    }

    /** Computes the parts that are constant, flattens AND and OR, and drops their terms that decide nothing. */
    public static Expression fold(Expression expression) {
        return expression.match(column -> column, literal -> literal, Evaluator::foldCall);
    }

    private static Expression foldCall(Call call) {
        List<Expression> arguments = new ArrayList<>();
        for (Expression argument : call.arguments()) {
            arguments.add(fold(argument));
        }
        if (call.function().equals(Call.AND) || call.function().equals(Call.OR)) {
            return simplify(call.routine(), arguments);
        }
        Call folded = call.with(arguments);
        try {
            return computeIfConstant(folded);
        } catch (TenonException failure) {
            // The planner may have put constants in the place of columns, and no row may ever reach the call.
            if (folded.canFail()) {
                return folded;
            }
            throw failure;
        }
    }

    private static Expression simplify(Routine connective, List<Expression> arguments) {
        Literal neutral = connective.equals(Connectives.AND) ? Literal.TRUE : Literal.FALSE;
        Literal decisive = connective.equals(Connectives.AND) ? Literal.FALSE : Literal.TRUE;
        List<Expression> terms = new ArrayList<>();
        for (Expression argument : arguments) {
            if (argument.equals(decisive)) {
                return decisive;
            }
            if (argument instanceof Call call && call.routine().equals(connective)) {
                terms.addAll(call.arguments());
            } else if (!argument.equals(neutral)) {
                terms.add(argument);
            }
        }
        return switch (terms.size()) {
            case 0 -> neutral;
            case 1 -> terms.get(0);
            default -> computeIfConstant(new Call(connective, Type.BOOLEAN, terms));
        };
    }

    /** A binary stays a call, since literals of arrays would not equal one another. */
    public static Expression computeIfConstant(Call call) {
        if (!call.traits().deterministic() || !call.arguments().stream().allMatch(Literal.class::isInstance)) {
            return call;
        }
        Type type = call.type();
        Object value = Values.get(type, compile(call, List.of()).evaluate(ONE_ROW), 0);
        return value != null && (type.isNested() || type.kind() == Type.Kind.BINARY) ? call : new Literal(type, value);
    }
}
