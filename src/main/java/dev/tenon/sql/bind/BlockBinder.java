package dev.tenon.sql.bind;

import static java.util.Objects.requireNonNull;

import dev.tenon.common.Settings;
import dev.tenon.expression.Call;
import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.expression.Literal;
import dev.tenon.plan.logical.Filter;
import dev.tenon.plan.logical.Relation;
import dev.tenon.sql.script.Position;
import dev.tenon.sql.syntax.Name;
import dev.tenon.sql.syntax.Select;
import dev.tenon.sql.syntax.Term;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;

/** Binds one SELECT, clause by clause in the order in which SQL applies them. */
final class BlockBinder {
    private final Binder binder;
    private final TermBinder terms;
    private final Select.Block block;
    private final Binder.Bound from;
    private final Definitions definitions;
    private final Aggregates aggregates;

    /** For what is computed from the groups, if there are any. */
    private final Context groups;

    private final Windows windows;
    /** For what is computed after the windows. */
    private final Context results;

    private final List<Selection.Output> outputs = new ArrayList<>();

    BlockBinder(Binder binder, Select.Block block, Binder.Bound from, Definitions definitions) {
        this.binder = binder;
        terms = binder.terms();
        this.block = block;
        this.from = from;
        this.definitions = definitions;
        aggregates = new Aggregates(terms, new Context(from.scope(), new Additions(binder, definitions)));
        groups = new Context(from.scope(), new Additions(binder, definitions), aggregates, this::keyWithAdditions);
        windows = new Windows(terms, block.windows(), groups);
        results = groups.withShorthands(windows::valueOf);
    }

    /** The terms of {@code arrangement} are bound too, and follow the select list among the outputs. */
    Selection bind(Select.Arrangement arrangement) {
        Relation rows = where();
        if (block.grouping() != null) {
            aggregates.groupBy(block.grouping(), this::key);
        }
        LateralViews views = new LateralViews(terms);
        if (views.isSelected(block.items())) {
            if (block.qualify() != null) {
                throw block.qualify()
                        .position()
                        .error("QUALIFY cannot follow a table function in the select list. Use LATERAL VIEW.");
            }
            outputs.addAll(views.select(block.items().get(0), results));
        } else {
            block.items().forEach(this::select);
        }
        Expression having = block.having() == null
                ? Literal.TRUE
                : terms.condition(
                        block.having(), groups.withAliases(this::aliasUnlessKey).withShorthands(aggregates::keyLike));
        if (!Collections.disjoint(Expressions.columns(having), windows.plan().results())) {
            throw requireNonNull(block.having())
                    .position()
                    .error("HAVING comes before window functions, so it cannot read one. Use QUALIFY.");
        }
        Expression qualify = block.qualify() == null
                ? Literal.TRUE
                : terms.condition(
                        block.qualify(),
                        results.withAliases(this::aliasUnlessColumn).withShorthands(aggregates::keyLike));
        outputs.addAll(Arranger.bind(arrangement, List.copyOf(outputs), terms, results));
        Additions afterWindows = groups.additions().takeReaders(windows.plan().results());

        if (block.grouping() != null || aggregates.hasCalls()) {
            Relation input = aggregates.rows().additions().addTo(rows);
            Set<Column> columns = Set.copyOf(input.columns());
            return windowed(
                    grouped(input, having),
                    afterWindows,
                    qualify,
                    expression -> aggregates.overGroups(expression, columns, block.position()));
        }
        if (block.having() != null) {
            throw block.having().position().error("HAVING needs a GROUP BY or an aggregate function. Use WHERE.");
        }
        return windowed(
                new Selection(groups.additions().addTo(rows), outputs, block.distinct()),
                afterWindows,
                qualify,
                UnaryOperator.identity());
    }

    /** Windows see the rows that HAVING leaves, and QUALIFY sees their results. */
    private Selection windowed(
            Selection selection, Additions after, Expression qualify, UnaryOperator<Expression> rewrite) {
        if (windows.plan().isEmpty() && block.qualify() == null) {
            return selection;
        }
        Relation rows = after.addTo(windows.plan().over(selection.relation(), rewrite), rewrite);
        return new Selection(
                Filter.of(rows, Expressions.conjuncts(rewrite.apply(qualify))),
                selection.outputs(),
                selection.distinct());
    }

    private Relation where() {
        Context context = new Context(from.scope(), new Additions(binder, definitions));
        List<Expression> conditions = new ArrayList<>();
        List<UnaryOperator<Relation>> tests = new ArrayList<>();
        for (Term term : block.where() == null ? List.<Term>of() : conjuncts(block.where())) {
            Subqueries.Test test = Subqueries.Test.of(term);
            if (test == null) {
                conditions.add(terms.condition(term, context));
            } else {
                tests.add(context.additions().subqueries().filter(test, context));
            }
        }
        Relation rows = context.additions().filter(from.relation(), conditions);
        for (UnaryOperator<Relation> test : tests) {
            rows = test.apply(rows);
        }
        return rows;
    }

    private static List<Term> conjuncts(Term term) {
        return term instanceof Term.Apply apply && apply.function().equals(Call.AND)
                ? apply.arguments().stream()
                        .flatMap(part -> conjuncts(part).stream())
                        .toList()
                : List.of(term);
    }

    /** A key with rand() or a subquery is known by how it is written, since binding it again would give another column. */
    private Optional<Expression> keyWithAdditions(Term term) {
        return aggregates
                .keyLike(term)
                .filter(key -> aggregates.rows().additions().areReadBy(key));
    }

    /** A number or an alias names an item. Hive takes a number for a constant, and so does this if the item aggregates. */
    private Term key(Term term) {
        Optional<Select.Item> item = Optional.empty();
        if (terms.settings().takesPositions(Settings.GROUP_POSITIONS)
                && term instanceof Term.Constant constant
                && constant.value().value() instanceof Long number
                && number >= 1
                && number <= block.items().size()
                && block.items().stream().limit(number).allMatch(Select.Single.class::isInstance)) {
            item = Optional.of(block.items().get(number.intValue() - 1))
                    .filter(numbered -> !Terms.aggregates(
                            ((Select.Single) numbered).term(), binder.terms().functions()));
        } else if (term instanceof Term.Identifier identifier
                && from.scope().find(null, identifier.name()).isEmpty()) {
            item = block.items().stream()
                    .filter(each -> each instanceof Select.Single single
                            && single.alias() != null
                            && single.alias().text().equals(identifier.name().text()))
                    .findFirst();
        }
        return item.map(found -> ((Select.Single) found).term()).orElse(term);
    }

    private void select(Select.Item item) {
        if (item instanceof Select.Columns columns) {
            throw LateralViews.misplacedNames(columns);
        }

        if (item instanceof Select.Star star) {
            if (block.from() == null) {
                throw star.position().error("* needs a table. Add a FROM clause.");
            }
            from.scope()
                    .star(star.table())
                    .forEach(entry -> outputs.add(new Selection.Output(star.position(), entry.name(), entry.column())));
        } else if (item instanceof Select.Single single) {
            Optional<List<Scope.Entry>> matched = ColumnPatterns.matches(single, from.scope(), terms.settings());
            if (matched.isPresent()) {
                matched.get()
                        .forEach(entry -> outputs.add(
                                new Selection.Output(single.term().position(), entry.name(), entry.column())));
                return;
            }
            outputs.add(new Selection.Output(
                    single.term().position(),
                    nameOf(single, outputs.size()),
                    aggregates.selected(terms.bind(single.term(), results))));
        }
    }

    private static String nameOf(Select.Single item, int index) {
        if (item.alias() != null) {
            return item.alias().text();
        }
        if (item.term() instanceof Term.Member member) {
            return member.name().text();
        }
        return item.term() instanceof Term.Identifier identifier
                ? identifier.name().text()
                : "_c" + index;
    }

    private Optional<Expression> aliasUnlessColumn(Name name) {
        return from.scope().entries().stream().anyMatch(entry -> entry.name().equals(name.text()))
                ? Optional.empty()
                : Arranger.named(name, outputs);
    }

    private Optional<Expression> aliasUnlessKey(Name name) {
        return Arranger.named(name, outputs)
                .filter(alias -> from.scope().entries().stream()
                        .noneMatch(entry -> entry.name().equals(name.text()) && aggregates.isKey(entry.column())));
    }

    private Selection grouped(Relation rows, Expression having) {
        Position position = block.position();
        Set<Column> input = Set.copyOf(rows.columns());
        Relation relation = groups.additions()
                .addTo(aggregates.build(rows), expression -> aggregates.overGroups(expression, input, position));
        List<Selection.Output> results = outputs.stream()
                .map(output -> new Selection.Output(
                        output.position(),
                        output.name(),
                        aggregates.overGroups(output.expression(), input, output.position())))
                .toList();
        Expression condition = aggregates.overGroups(
                having,
                input,
                block.having() == null ? position : block.having().position());
        return new Selection(Filter.of(relation, Expressions.conjuncts(condition)), results, block.distinct());
    }
}
