package dev.tenon.planner;

import dev.tenon.plan.stage.Step;
import dev.tenon.planner.rewrite.Node;
import dev.tenon.vector.key.Ordering;
import java.util.List;

/**
 * An insert that groups rows into files shuffles and sorts them anyway. The query's own DISTRIBUTE BY would be undone by
 * that, and its order has to be restored after it.
 *
 * @param rows the query without its sort
 * @param order as much of that sort as is by columns of the result
 */
record WriteOrder(Node rows, List<Ordering.Part> order) {
    static WriteOrder of(Node node) {
        if (node instanceof Node.Sort sort) {
            return new WriteOrder(sort.input(), sort.ordering().parts());
        }
        if (node instanceof Node.Limit limit && limit.input() instanceof Node.Sort sort) {
            return new WriteOrder(node, sort.ordering().parts());
        }
        if (node instanceof Node.Transform transform && transform.step() instanceof Step.Project project) {
            WriteOrder below = of(transform.input());
            return new WriteOrder(
                    new Node.Transform(below.rows, project, node.columns(), node.estimate()),
                    below.order.stream()
                            .map(part -> part.at(project.expressions()
                                    .indexOf(project.input().get(part.position()))))
                            .takeWhile(part -> part.position() >= 0)
                            .toList());
        }
        return new WriteOrder(node, List.of());
    }
}
