package dev.tenon.sql.parse;

import dev.tenon.plan.JoinType;
import dev.tenon.sql.grammar.HiveQlParser;
import dev.tenon.sql.grammar.HiveQlParser.HintContext;
import dev.tenon.sql.grammar.HiveQlParser.ItemContext;
import dev.tenon.sql.grammar.HiveQlParser.JoinContext;
import dev.tenon.sql.grammar.HiveQlParser.JoinKindContext;
import dev.tenon.sql.grammar.HiveQlParser.QueryContext;
import dev.tenon.sql.grammar.HiveQlParser.RelationContext;
import dev.tenon.sql.grammar.HiveQlParser.SourceContext;
import dev.tenon.sql.syntax.From;
import dev.tenon.sql.syntax.Name;
import dev.tenon.sql.syntax.Select;
import dev.tenon.sql.syntax.TableName;
import dev.tenon.sql.syntax.Term;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns the parse tree of a query into a {@link Select}. */
final class QueryReader {
    private static final List<String> HINTS = List.of("SKEW", "MAPJOIN", "STREAMTABLE");

    private final Tokens tokens;

    QueryReader(Tokens tokens) {
        this.tokens = tokens;
    }

    Select nested(QueryContext node) {
        HiveQlParser.InsertContext insert = insertOf(node);
        if (insert != null) {
            throw tokens.at(insert).error("A subquery cannot INSERT. Move this to the outermost query.");
        }
        return select(node);
    }

    /** It stands before the query, or after a FROM that comes first. */
    HiveQlParser.@Nullable InsertContext insertOf(QueryContext node) {
        List<HiveQlParser.InsertContext> inserts = Stream.concat(Stream.of(node), node.body().stream())
                .flatMap(part -> part.getRuleContexts(HiveQlParser.InsertContext.class).stream())
                .toList();
        if (inserts.size() > 1
                || (node.insert() == null && !inserts.isEmpty() && node.body().size() > 1)) {
            throw tokens.at(inserts.get(inserts.size() - 1))
                    .error("This INSERT is out of place. Write one INSERT before the whole query.");
        }
        return inserts.isEmpty() ? null : inserts.get(0);
    }

    Select select(QueryContext node) {
        Select.Body first = body(node.body(0));
        List<Select.Link> rest = IntStream.range(1, node.body().size())
                .mapToObj(index -> new Select.Link(
                        tokens.at(node.setOperator(index - 1)),
                        operator(node.setOperator(index - 1)),
                        body(node.body(index))))
                .toList();
        return new Select(
                tokens.at(node.body(0)),
                with(node),
                rest.isEmpty() ? first : new Select.Chain(first, rest),
                clauses().arrangement(node.arrangement()));
    }

    /** A later INSERT of a statement, which reads the very FROM of the first. */
    Select next(HiveQlParser.NextInsertContext node, Select first) {
        return new Select(
                tokens.at(node.select()),
                first.with(),
                block(node.select(), ((Select.Block) first.body()).from(), node.clauses()),
                clauses().arrangement(node.arrangement()));
    }

    private static Select.SetOperator operator(HiveQlParser.SetOperatorContext node) {
        if (node.UNION() != null) {
            return node.ALL() == null ? Select.SetOperator.UNION : Select.SetOperator.UNION_ALL;
        }
        if (node.INTERSECT() != null) {
            return node.ALL() == null ? Select.SetOperator.INTERSECT : Select.SetOperator.INTERSECT_ALL;
        }
        return node.ALL() == null ? Select.SetOperator.EXCEPT : Select.SetOperator.EXCEPT_ALL;
    }

    private Select.Body body(HiveQlParser.BodyContext node) {
        if (node instanceof HiveQlParser.BlockContext block) {
            return block(
                    block.select(),
                    block.from() == null ? null : relation(block.from().relation()),
                    block.clauses());
        }
        if (node instanceof HiveQlParser.ValuesContext values) {
            return new Select.Values(values.row().stream()
                    .map(row -> new Select.Row(tokens.at(row), terms().list(row.expressions())))
                    .toList());
        }
        return new Select.Enclosed(nested(((HiveQlParser.EnclosedContext) node).query()));
    }

    private Select.Block block(
            HiveQlParser.SelectContext select, @Nullable From from, HiveQlParser.ClausesContext clauses) {
        return new Select.Block(
                tokens.at(select),
                new Select.Hints(
                        select.hint().stream().flatMap(this::skewHints).toList(),
                        select.hint().stream()
                                .filter(hint -> hint.getStart().getText().equalsIgnoreCase("MAPJOIN"))
                                .flatMap(hint -> tokens.names(hint.names()).stream())
                                .toList()),
                select.DISTINCT() != null,
                select.item().stream().map(this::item).toList(),
                from,
                clauses.where == null ? null : terms().read(clauses.where),
                clauses.groupBy() == null ? null : clauses().grouping(clauses.groupBy()),
                clauses.having == null ? null : terms().read(clauses.having),
                new WindowReader(tokens, terms()).named(clauses.namedWindow()),
                clauses.qualify == null ? null : terms().read(clauses.qualify));
    }

    private ClauseReader clauses() {
        return new ClauseReader(tokens, terms());
    }

    private TermReader terms() {
        return new TermReader(tokens, this);
    }

    private List<Select.Named> with(QueryContext node) {
        return node.with().stream()
                .flatMap(clause -> clause.namedQuery().stream())
                .map(named -> new Select.Named(
                        tokens.name(named.identifier()), tokens.names(named.names()), nested(named.query())))
                .toList();
    }

    private Stream<Select.SkewHint> skewHints(HintContext node) {
        String name = node.getStart().getText().toUpperCase(Locale.ROOT);
        if (!HINTS.contains(name)) {
            throw tokens.at(node)
                    .error("The hint " + name + " is not supported. Tenon knows " + String.join(", ", HINTS) + ".");
        }
        return node.hotKeys().stream()
                .map(keys -> new Select.SkewHint(
                        tokens.name(keys.identifier()), tokens.names(keys.names()), tokens.tuples(keys.tuples())));
    }

    private Select.Item item(ItemContext node) {
        if (node.names() != null) {
            return new Select.Columns(terms().read(node.expression()), tokens.names(node.names()));
        }

        return node.expression() == null
                ? new Select.Star(tokens.at(node), node.identifier() == null ? null : tokens.name(node.identifier()))
                : new Select.Single(
                        terms().read(node.expression()), node.alias() == null ? null : tokens.name(node.alias()));
    }

    /** As in Hive, a comma is a join like any other, and joins are taken from left to right. */
    private From relation(RelationContext node) {
        From result = withViews(source(node.source()), node.source().lateralView());
        for (JoinContext join : node.join()) {
            if (join.NATURAL() != null && (join.ON() != null || join.USING() != null)) {
                throw tokens.at(join).error("A NATURAL JOIN takes neither ON nor USING. Leave one of them out.");
            }
            result = new From.Join(
                    tokens.at(join),
                    joinType(join.joinKind()),
                    result,
                    withViews(source(join.source()), join.source().lateralView()),
                    join.expression() == null ? null : terms().read(join.expression()),
                    tokens.names(join.names()),
                    join.NATURAL() != null);
            result = withViews(result, join.lateralView());
        }
        return result;
    }

    private From withViews(From input, List<HiveQlParser.LateralViewContext> views) {
        From result = input;
        for (HiveQlParser.LateralViewContext view : views) {
            result = new From.Lateral(
                    result,
                    new Term.Apply(
                            tokens.at(view.function),
                            tokens.functionName(view.database, view.function).text(),
                            terms().list(view.expressions())),
                    view.OUTER() != null,
                    view.plainName() == null ? null : tokens.name(view.plainName()),
                    view.columnNames.stream().map(tokens::name).toList());
        }
        return result;
    }

    private static JoinType joinType(@Nullable JoinKindContext kind) {
        if (kind == null || kind.INNER() != null || kind.CROSS() != null) {
            return JoinType.INNER;
        }
        if (kind.SEMI() != null || kind.ANTI() != null) {
            return kind.SEMI() != null ? JoinType.SEMI : JoinType.ANTI;
        }
        return kind.LEFT() != null ? JoinType.LEFT : kind.RIGHT() != null ? JoinType.RIGHT : JoinType.FULL;
    }

    private From source(SourceContext node) {
        Name alias = node.alias() == null ? null : tokens.name(node.alias());
        List<Name> columns = tokens.names(node.names());
        if (node.tableName() != null) {
            if (!columns.isEmpty()) {
                throw columns.get(0)
                        .position()
                        .error("Only a subquery's columns can be renamed here. Write (SELECT * FROM ...).");
            }
            TableName name = tokens.tableName(node.tableName());
            From.Reference table =
                    new From.Reference(name, alias == null ? new Name(name.position(), name.table()) : alias);
            return node.sample() == null
                    ? table
                    : new From.Sampled(
                            tokens.at(node.sample()), table, clauses().sample(node.sample()));
        }
        if (node.query() != null) {
            return new From.Subquery(nested(node.query()), alias, columns);
        }
        From inner = relation(node.relation());
        if (alias == null) {
            return inner;
        }
        if (inner instanceof From.Subquery subquery && subquery.alias() == null) {
            return new From.Subquery(subquery.query(), alias, columns);
        }
        throw alias.position().error("Only a table or a subquery can have an alias. Write (SELECT * FROM ...) here.");
    }
}
