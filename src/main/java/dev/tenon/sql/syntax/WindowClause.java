package dev.tenon.sql.syntax;

import dev.tenon.plan.logical.Frame;
import dev.tenon.sql.script.Position;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What follows OVER, or a name in a WINDOW clause.
 *
 * @param base the named window whose parts this one takes, where it has none of its own
 */
public record WindowClause(
        Position position,
        @Nullable Name base,
        List<Term> partition,
        List<Select.SortItem> order,
        @Nullable Frame frame) {
    public record Named(Name name, WindowClause window) {}

    public WindowClause inheriting(WindowClause other) {
        return new WindowClause(
                position,
                other.base,
                partition.isEmpty() ? other.partition : partition,
                order.isEmpty() ? other.order : order,
                frame == null ? other.frame : frame);
    }

    public List<Term> keys() {
        return Stream.concat(partition.stream(), order.stream().map(Select.SortItem::term))
                .toList();
    }
}
