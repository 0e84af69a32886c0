package dev.tenon.sql.bind;

import static java.util.Objects.requireNonNull;

import dev.tenon.common.Settings;
import dev.tenon.common.Units;
import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.plan.JoinType;
import dev.tenon.plan.logical.Query;
import dev.tenon.plan.logical.Relation;
import dev.tenon.plan.logical.Scan;
import dev.tenon.plan.logical.Shared;
import dev.tenon.plan.logical.SingleRow;
import dev.tenon.sql.script.Position;
import dev.tenon.sql.syntax.From;
import dev.tenon.sql.syntax.Macro;
import dev.tenon.sql.syntax.Name;
import dev.tenon.sql.syntax.Select;
import dev.tenon.sql.syntax.Statement;
import dev.tenon.sql.syntax.TableName;
import dev.tenon.sql.unnest.Unnester;
import dev.tenon.storage.table.Table;
import dev.tenon.vector.Field;
import dev.tenon.vector.Type;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Turns a query's syntax into a logical plan. It optimises nothing. Every column gets an identifier of its own, so a table or a WITH that is
 * read twice gives two sets of columns.
 */
public final class Binder {
    /** A relation, and the names of its columns. */
    record Bound(Relation relation, Scope scope) {}

    private final Namespace namespace;
    private final Settings settings;
    private final TermBinder terms;
    private final List<Query.NamedHotKeys> hotKeys = new ArrayList<>();
    private final Set<Column> broadcast = new HashSet<>();
    private final Set<Select.Named> openViews = Collections.newSetFromMap(new IdentityHashMap<>());

    /** The FROM of a multi-insert, which is bound once for all its queries. */
    private final IdentityHashMap<From, Bound> shared = new IdentityHashMap<>();

    private final NamedQueries namedQueries;
    private @Nullable Unnester unnester;

    private Binder(Namespace namespace, Settings settings) {
        this.namespace = namespace;
        this.settings = settings;
        terms = new TermBinder(settings, namespace.current(), namespace.macros(), namespace.functions());
        namedQueries = new NamedQueries(terms);
    }

    public static Query bind(Select select, Namespace namespace, Settings settings) {
        return new Binder(namespace, settings).outermost(select);
    }

    public static SharedSource bind(Statement.MultiInsert statement, Namespace namespace, Settings settings) {
        Binder binder = new Binder(namespace, settings);
        Select first = statement.inserts().get(0).query();
        From from = requireNonNull(((Select.Block) first.body()).from());
        Bound source = binder.from(from, Definitions.NONE.with(first.with()), null);
        binder.shared.put(from, source);
        List<Query> queries = statement.inserts().stream()
                .map(insert -> binder.outermost(insert.query()))
                .toList();

        SharedSource shared = new SharedSource(source.relation(), queries);
        if (shared.repeatsAChance()) {
            throw first.position()
                    .error("Several parts of this multi-insert read a WITH or a view that has rand(), or LIMIT without"
                            + " ORDER BY, and each would get other rows. Store it first with CREATE TEMPORARY TABLE.");
        }
        return shared;
    }

    /** The names of a query's columns as Hive prints them above its rows. */
    public static List<String> header(Select select, Namespace namespace, Settings settings) {
        return new Binder(namespace, settings).header(select, Definitions.NONE);
    }

    private List<String> header(Select select, Definitions inherited) {
        Definitions definitions = inherited.with(select.with());
        if (select.body() instanceof Select.Enclosed enclosed) {
            return header(enclosed.query(), definitions);
        }
        if (select.body() instanceof Select.Block block && !new LateralViews(terms).isSelected(block.items())) {
            return Header.of(
                    block.items(),
                    block.from() == null
                            ? new Scope(List.of(), null)
                            : from(block.from(), definitions, null).scope(),
                    settings);
        }
        return body(select.body(), definitions, null).scope().entries().stream()
                .map(Scope.Entry::name)
                .toList();
    }

    /** Of a table or a view. */
    public static List<Field> columnsOf(TableName name, Namespace namespace, Settings settings) {
        Bound bound = new Binder(namespace, settings)
                .reference(new From.Reference(name, new Name(name.position(), name.table())), Definitions.NONE);
        return bound.scope().entries().stream()
                .map(entry -> new Field(entry.name(), entry.column().type()))
                .toList();
    }

    /** Binds a call of a macro, so that its mistakes show where it is created. */
    static void check(Macro macro, Namespace namespace, Settings settings) {
        Binder binder = new Binder(namespace, settings);
        Additions additions = new Additions(binder, Definitions.NONE);
        Position position = macro.body().position();
        List<Expression> arguments = macro.parameters().stream()
                .<Expression>map(parameter -> binder.terms.newColumn(parameter.name(), parameter.type()))
                .toList();
        if (additions.areReadBy(binder.terms.expand(macro, arguments, additions, position, 0))) {
            throw position.error("A macro can have neither a subquery nor rand(). Pass that value as an argument.");
        }
    }

    TermBinder terms() {
        return terms;
    }

    Unnester unnester() {
        if (unnester == null) {
            unnester = new Unnester(new Unnester.Identifiers() {
                @Override
                public Column newColumn(String name, Type type) {
                    return terms.newColumn(name, type);
                }

                @Override
                public Shared share(Relation relation, String reason) {
                    return namedQueries.share(relation, reason);
                }
            });
        }
        return unnester;
    }

    private Bound use(Select.Named definition, Definitions visible, Position position) {
        return renamed(
                namedQueries.use(definition, visible, position, () -> nested(definition.query(), visible, null)),
                definition.columns());
    }

    private Query outermost(Select select) {
        Bound result = query(select, select.arrangement(), Definitions.NONE, null);
        List<Scope.Entry> output = result.scope().entries();
        return new Query(
                result.relation(),
                output.stream().map(Scope.Entry::column).toList(),
                output.stream().map(Scope.Entry::name).toList(),
                List.copyOf(hotKeys),
                Set.copyOf(broadcast));
    }

    private Bound nested(Select select, Definitions definitions, @Nullable Scope outer) {
        return query(select, select.arrangement().ofSubquery(), definitions, outer);
    }

    private Bound query(Select select, Select.Arrangement arrangement, Definitions inherited, @Nullable Scope outer) {
        Definitions definitions = inherited.with(select.with());
        if (select.body() instanceof Select.Enclosed enclosed && arrangement.equals(Select.Arrangement.NONE)) {
            return query(enclosed.query(), enclosed.query().arrangement(), definitions, outer);
        }
        Selection selection;
        if (select.body() instanceof Select.Block block) {
            selection = block(block, arrangement, definitions, outer);
        } else {
            Bound body = body(select.body(), definitions, outer);
            Additions additions = new Additions(this, definitions);
            List<Selection.Output> outputs =
                    new ArrayList<>(Selection.of(body, select.position()).outputs());
            outputs.addAll(
                    Arranger.bind(arrangement, List.copyOf(outputs), terms, new Context(body.scope(), additions)));
            selection = new Selection(additions.addTo(body.relation()), outputs, false);
        }
        return new Arranger(terms, settings).finish(selection, arrangement, select.position(), outer);
    }

    /** For a subquery within an expression. If only its {@code existence} matters, a positive LIMIT does not. */
    Selection subquery(Select select, Definitions definitions, Context around, boolean existence) {
        return terms.inSubquery(around, () -> selection(select, definitions, around.scope(), existence));
    }

    private Selection selection(Select select, Definitions definitions, Scope outer, boolean existence) {
        OptionalLong limit = select.arrangement().limit();
        if (limit.isEmpty()
                || (existence && limit.getAsLong() > 0 && select.arrangement().offset() == 0)) {
            if (select.body() instanceof Select.Block block) {
                return block(block, Select.Arrangement.NONE, definitions.with(select.with()), outer);
            }
            if (select.body() instanceof Select.Enclosed enclosed) {
                return selection(enclosed.query(), definitions.with(select.with()), outer, existence);
            }
        }
        return Selection.of(nested(select, definitions, outer), select.position());
    }

    private Bound body(Select.Body body, Definitions definitions, @Nullable Scope outer) {
        SetBinder sets = new SetBinder(terms, outer);
        if (body instanceof Select.Block block) {
            return nested(new Select(block.position(), List.of(), block, Select.Arrangement.NONE), definitions, outer);
        }
        if (body instanceof Select.Enclosed enclosed) {
            return nested(enclosed.query(), definitions, outer);
        }
        if (body instanceof Select.Values values) {
            namedQueries.count(values.rows().get(0).position());
            return sets.values(values, new Context(new Scope(List.of(), outer), new Additions(this, definitions)));
        }
        Select.Chain chain = (Select.Chain) body;
        Bound result = body(chain.first(), definitions, outer);
        for (Select.Link link : chain.rest()) {
            List<Bound> operands = List.of(result, body(link.operand(), definitions, outer));
            result = sets.combine(result, link, operands.get(1));
            terms.defaultPartitions()
                    .merge(result.scope(), operands.stream().map(Bound::scope).toList());
        }
        return result;
    }

    private Selection block(
            Select.Block block, Select.Arrangement arrangement, Definitions definitions, @Nullable Scope outer) {
        namedQueries.count(block.position());
        Bound from = block.from() == null
                ? new Bound(new SingleRow(), new Scope(List.of(), outer))
                : from(block.from(), definitions, outer);
        block.hints().skew().forEach(hint -> addHotKeys(hint, from.scope()));
        // Hive passes over an alias that is not there.
        for (Name alias : block.hints().broadcast()) {
            from.scope().entries().stream()
                    .filter(entry -> alias.text().equals(entry.table()))
                    .forEach(entry -> broadcast.add(entry.column()));
        }
        return new BlockBinder(this, block, from, definitions).bind(arrangement);
    }

    private Bound from(From from, Definitions definitions, @Nullable Scope outer) {
        Bound known = shared.get(from);
        if (known != null) {
            return known;
        }
        if (from instanceof From.Reference reference) {
            return named(reference(reference, definitions), reference.alias(), outer);
        }
        if (from instanceof From.Sampled sampled) {
            return new Samples(terms, sampled)
                    .bind(from(sampled.table(), definitions, outer), new Additions(this, definitions));
        }
        if (from instanceof From.Subquery subquery) {
            return named(
                    renamed(nested(subquery.query(), definitions, outer), subquery.columns()), subquery.alias(), outer);
        }
        if (from instanceof From.Lateral view) {
            namedQueries.count(view.call().position());
            return new LateralViews(terms)
                    .bind(view, from(view.input(), definitions, outer), new Additions(this, definitions));
        }
        // A long list of joins leans to the left, so it is walked in a loop.
        Deque<From.Join> joins = new ArrayDeque<>();
        From first = from;
        while (first instanceof From.Join join) {
            joins.push(join);
            first = join.left();
        }
        Bound result = from(first, definitions, outer);
        for (From.Join join : joins) {
            Bound left = result;
            Bound right = from(join.right(), definitions, outer);
            result = new JoinBinder(terms, join, left, right).bind(new Additions(this, definitions));
            if (join.type() == JoinType.LEFT || join.type() == JoinType.FULL) {
                terms.defaultPartitions().pad(right.relation().columns());
            }
            if (join.type() == JoinType.RIGHT || join.type() == JoinType.FULL) {
                terms.defaultPartitions().pad(left.relation().columns());
            }
        }
        return result;
    }

    private static Bound named(Bound bound, @Nullable Name alias, @Nullable Scope outer) {
        List<Scope.Entry> entries = bound.scope().entries().stream()
                .map(entry -> new Scope.Entry(alias == null ? null : alias.text(), entry.name(), entry.column(), false))
                .toList();
        return new Bound(bound.relation(), new Scope(entries, outer));
    }

    private Bound reference(From.Reference reference, Definitions definitions) {
        TableName name = reference.name();
        Optional<Definitions.Found> found = name.database() == null ? definitions.find(name.table()) : Optional.empty();
        if (name.database() == null && definitions.hides(name.table())) {
            namedQueries.metHiddenName();
        }
        if (found.isPresent()) {
            return use(found.get().definition(), found.get().visible(), name.position());
        }
        namedQueries.count(name.position());
        TableName qualified = name.database() == null && definitions.database() != null
                ? new TableName(name.position(), definitions.database(), name.table())
                : name;
        Optional<Namespace.ParsedView> view = namespace.view(qualified);
        return view.isPresent()
                ? terms.functions().inDatabase(view.get().database(), () -> view(view.get(), name))
                : scan(namespace.table(qualified, definitions.names()).under(settings), reference.alias());
    }

    private Bound view(Namespace.ParsedView view, TableName name) {
        Select.Named definition = view.definition();
        if (!openViews.add(definition)) {
            throw name.position()
                    .error("The view " + name + " is defined in terms of itself. Give the new one another name.");
        }
        Bound bound = use(definition, new Definitions(Map.of(), List.of(), null, view.database()), name.position());
        openViews.remove(definition);
        return bound;
    }

    private static Bound renamed(Bound bound, List<Name> names) {
        List<Scope.Entry> entries = bound.scope().entries();
        if (names.isEmpty()) {
            return bound;
        }
        if (names.size() != entries.size()) {
            throw names.get(0)
                    .position()
                    .error("This names " + Units.count(names.size(), "column") + ", but its query has " + entries.size()
                            + ".");
        }
        List<Scope.Entry> renamed = IntStream.range(0, names.size())
                .mapToObj(index -> new Scope.Entry(
                        null, names.get(index).text(), entries.get(index).column(), false))
                .toList();
        return new Bound(bound.relation(), new Scope(renamed, null));
    }

    private Bound scan(Table table, Name alias) {
        List<Scope.Entry> entries = new ArrayList<>();
        for (Field field : table.allColumns()) {
            Column column = terms.newColumn(alias.text() + "." + field.name(), field.type());
            entries.add(new Scope.Entry(null, field.name(), column, false));
        }
        Scope scope = new Scope(entries, null);
        Table.Skew skew = table.skew();
        if (skew != null) {
            List<Column> keys = skew.columns().stream()
                    .map(key -> scope.column(new Name(alias.position(), key)))
                    .toList();
            hotKeys.add(new Query.NamedHotKeys(keys, skew.values()));
        }
        List<Column> columns = entries.stream().map(Scope.Entry::column).toList();
        terms.defaultPartitions().add(columns.subList(table.columns().size(), columns.size()));
        List<Integer> positions = IntStream.range(0, columns.size()).boxed().toList();
        return new Bound(new Scan(table, columns, positions), scope);
    }

    private void addHotKeys(Select.SkewHint hint, Scope scope) {
        List<Column> keys = hint.columns().stream()
                .map(key -> scope.column(hint.alias(), key))
                .toList();
        List<Type> types = Expressions.types(keys);
        hotKeys.add(new Query.NamedHotKeys(
                keys, hint.values().stream().map(tuple -> tuple.as(types)).toList()));
    }
}
