package dev.tenon.sql;

import static java.util.stream.Collectors.joining;

import dev.tenon.catalog.script.ScriptCatalog;
import dev.tenon.common.Settings;
import dev.tenon.expression.Casts;
import dev.tenon.expression.Column;
import dev.tenon.expression.Evaluator;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.plan.JoinType;
import dev.tenon.plan.Side;
import dev.tenon.plan.logical.Aggregate;
import dev.tenon.plan.logical.Draw;
import dev.tenon.plan.logical.Expand;
import dev.tenon.plan.logical.Filter;
import dev.tenon.plan.logical.Forbid;
import dev.tenon.plan.logical.Generate;
import dev.tenon.plan.logical.Join;
import dev.tenon.plan.logical.Limit;
import dev.tenon.plan.logical.Project;
import dev.tenon.plan.logical.Query;
import dev.tenon.plan.logical.Relation;
import dev.tenon.plan.logical.Scan;
import dev.tenon.plan.logical.Shared;
import dev.tenon.plan.logical.SingleRow;
import dev.tenon.plan.logical.Sort;
import dev.tenon.plan.logical.Union;
import dev.tenon.plan.logical.Window;
import dev.tenon.sql.bind.Binder;
import dev.tenon.sql.bind.Namespace;
import dev.tenon.sql.parse.Parser;
import dev.tenon.sql.script.Script;
import dev.tenon.sql.script.Variables;
import dev.tenon.sql.syntax.Statement;
import dev.tenon.value.ValueText;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Field;
import dev.tenon.vector.Rows;
import dev.tenon.vector.Type;
import dev.tenon.vector.Values;
import dev.tenon.vector.Vector;
import dev.tenon.vector.Vectors;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Tables held in memory, and the plainest possible way to run a bound query over them. */
public final class Playground {
    private final Namespace namespace = new Namespace(new ScriptCatalog());
    private final Map<String, Batch> rows = new HashMap<>();
    private Settings settings = Settings.DEFAULTS;

    public static Statement parse(String sql) {
        return Parser.parse(Script.split("test", sql).get(0), Variables.NONE);
    }

    /** Defines a table whose rows are texts divided by {@code |}, with NULL as {@code -}. */
    public Playground table(String name, String columns, String... lines) {
        List<Type> types = define(name, columns);
        List<Vector> vectors = new ArrayList<>();
        for (int column = 0; column < types.size(); column++) {
            List<String> texts = new ArrayList<>();
            for (String line : lines) {
                String text = line.split("\\|", -1)[column];
                texts.add(text.equals("-") ? null : text);
            }
            vectors.add(Casts.cast(Values.toVector(Type.STRING, texts), Type.STRING, types.get(column)));
        }
        rows.put(name, new Batch(lines.length, vectors));
        return this;
    }

    public Playground table(String name, String columns, Function<List<Type>, Batch> contents) {
        rows.put(name, contents.apply(define(name, columns)));
        return this;
    }

    private List<Type> define(String name, String columns) {
        var create = (Statement.CreateTable) parse("CREATE TABLE " + name + " (" + columns + ")");
        namespace.define(create.name(), create.table());
        return create.table().columns().stream().map(Field::type).toList();
    }

    public Playground set(String name, String value) {
        settings = settings.with(name, value);
        return this;
    }

    public Query bind(String sql) {
        return Binder.bind(((Statement.Fetch) parse(sql)).query(), namespace, settings);
    }

    /** The rows in the form that {@link #table} takes. */
    public List<String> run(String sql) {
        Query query = bind(sql);
        Batch result = project(query.output(), query.root());
        return IntStream.range(0, result.size())
                .mapToObj(row -> IntStream.range(0, query.output().size())
                        .mapToObj(index -> result.column(index).isNull(row)
                                ? "-"
                                : ValueText.format(query.output().get(index).type(), result.column(index), row))
                        .collect(joining("|")))
                .toList();
    }

    private Batch run(Relation relation) {
        return relation.accept(new Interpreter());
    }

    private final class Interpreter implements Relation.Visitor<Batch> {
        @Override
        public Batch scan(Scan scan) {
            return rows.get(scan.table().name());
        }

        @Override
        public Batch singleRow(SingleRow row) {
            return new Batch(1, List.of());
        }

        @Override
        public Batch shared(Shared shared) {
            return Playground.this.project(
                    shared.plan().columns(), shared.plan().relation());
        }

        @Override
        public Batch filter(Filter filter) {
            Batch input = run(filter.input());
            return input.select(
                    Evaluator.compile(filter.condition(), filter.columns()).matching(input));
        }

        @Override
        public Batch forbid(Forbid forbid) {
            throw new UnsupportedOperationException("The playground does not check subqueries.");
        }

        @Override
        public Batch project(Project project) {
            return Playground.this.project(project.expressions(), project.input());
        }

        @Override
        public Batch expand(Expand expand) {
            return Batch.concatenate(expand.projections().stream()
                    .map(projection -> Playground.this.project(projection, expand.input()))
                    .toList());
        }

        @Override
        public Batch generate(Generate generate) {
            throw new UnsupportedOperationException("The playground has no table functions.");
        }

        @Override
        public Batch draw(Draw draw) {
            throw new UnsupportedOperationException("The playground does not draw random numbers.");
        }

        @Override
        public Batch aggregate(Aggregate aggregate) {
            throw new UnsupportedOperationException("The playground does not group.");
        }

        @Override
        public Batch window(Window window) {
            throw new UnsupportedOperationException("The playground has no windows.");
        }

        @Override
        public Batch sort(Sort sort) {
            throw new UnsupportedOperationException("The playground does not sort.");
        }

        @Override
        public Batch limit(Limit limit) {
            Batch input = run(limit.input());
            return input.slice(0, (int) Math.min(input.size(), limit.count()));
        }

        @Override
        public Batch union(Union union) {
            return Batch.concatenate(
                    union.inputs().stream().map(Playground.this::run).toList());
        }

        @Override
        public Batch join(Join join) {
            return Playground.this.join(join);
        }
    }

    private Batch project(List<? extends Expression> expressions, Relation source) {
        Batch input = run(source);
        return new Batch(
                input.size(),
                expressions.stream()
                        .map(expression ->
                                Evaluator.compile(expression, source.columns()).evaluate(input))
                        .toList());
    }

    private Batch join(Join join) {
        Batch left = run(join.left());
        Batch right = run(join.right());
        List<Column> layout = new ArrayList<>(join.left().columns());
        layout.addAll(join.right().columns());
        Evaluator condition = Evaluator.compile(join.condition(), layout);
        List<Batch> result = new ArrayList<>(List.of(Batch.empty(Expressions.types(join.columns()))));
        boolean[] rightMatched = new boolean[right.size()];
        for (int row = 0; row < left.size(); row++) {
            Batch one = left.slice(row, 1);
            Batch pairs = beside(one.gather(new int[right.size()], 0, right.size()), right);
            int[] matches = condition.matching(pairs);
            Arrays.stream(matches).forEach(match -> rightMatched[match] = true);
            if (!join.type().emitsPairs()) {
                result.add(one.slice(0, (matches.length > 0) == (join.type() == JoinType.SEMI) ? 1 : 0));
            } else if (matches.length == 0 && join.type().keepsUnmatched(Side.LEFT)) {
                result.add(beside(one, nulls(join.right(), 1)));
            } else {
                result.add(pairs.select(matches));
            }
        }
        if (join.type().keepsUnmatched(Side.RIGHT)) {
            Batch unmatched = right.select(Rows.where(rightMatched, false));
            result.add(beside(nulls(join.left(), unmatched.size()), unmatched));
        }
        return Batch.concatenate(result);
    }

    private static Batch nulls(Relation relation, int size) {
        return new Batch(
                size,
                relation.columns().stream()
                        .map(column -> Vectors.allNull(column.type(), size))
                        .toList());
    }

    private static Batch beside(Batch left, Batch right) {
        return new Batch(
                left.size(),
                Stream.concat(left.columns().stream(), right.columns().stream()).toList());
    }
}
