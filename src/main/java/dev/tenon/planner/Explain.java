package dev.tenon.planner;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.tenon.common.Settings;
import dev.tenon.common.Spelling;
import dev.tenon.common.Units;
import dev.tenon.expression.Call;
import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.expression.Literal;
import dev.tenon.plan.Size;
import dev.tenon.plan.logical.Aggregation;
import dev.tenon.plan.logical.WindowCall;
import dev.tenon.plan.stage.AggregateSpec;
import dev.tenon.plan.stage.JoinSpec;
import dev.tenon.plan.stage.Sink;
import dev.tenon.plan.stage.Source;
import dev.tenon.plan.stage.Stage;
import dev.tenon.plan.stage.StageId;
import dev.tenon.plan.stage.Step;
import dev.tenon.plan.stage.WindowSpec;
import dev.tenon.plan.task.TaskSpec;
import dev.tenon.storage.table.Chunk;
import dev.tenon.storage.table.Table;
import dev.tenon.storage.table.TableScan;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A plan in words: each stage as a few lines, and each join with the reason for its strategy. */
public final class Explain {
    private static final int MAX_EXPRESSION_LENGTH = 200;

    private final StageGraph graph;
    private final boolean extended;
    private final @Nullable Actuals actuals;

    private Explain(StageGraph graph, boolean extended, @Nullable Actuals actuals) {
        this.graph = graph;
        this.extended = extended;
        this.actuals = actuals;
    }

    /** If {@code extended}, with each scan's files, each projection, the size of each hash table, and no expression cut short. */
    public static List<String> planned(StageGraph graph, boolean extended) {
        return new Explain(graph, extended, null).lines();
    }

    public static List<String> analyzed(StageGraph graph, Actuals actuals) {
        return new Explain(graph, false, actuals).lines();
    }

    private List<String> lines() {
        return graph.stages().stream()
                .flatMap(stage -> describe(stage).stream())
                .toList();
    }

    private List<String> describe(Stage stage) {
        List<String> lines = new ArrayList<>();
        int number = graph.number(stage.id());
        String after = graph.numbersBefore(stage).stream().map(String::valueOf).collect(joining(", "));
        lines.add("Stage " + number + (after.isEmpty() ? "" : ", after " + after)
                + " (estimate: " + describe(requireNonNull(graph.estimates().get(stage.id())))
                + (actuals == null ? "" : "; actual: " + actuals.ofStage(number)) + ")");
        describe(stage.source(), stage.steps()).forEach(line -> lines.add("  " + line));
        lines.add("  " + stage.sink().accept(new SinkWords(stage.id())));
        Optional.ofNullable(graph.reasons().get(stage.id())).ifPresent(reason -> lines.add("    because " + reason));
        return lines;
    }

    private Stream<String> describe(Source source, List<Step> steps) {
        return Stream.concat(
                source.accept(new SourceWords()).stream(),
                steps.stream().flatMap(step -> step.accept(new StepWords()).stream()));
    }

    static String describe(Size size) {
        return Units.count(size.rows(), "row") + (size.bytes() == 0 ? "" : ", " + Units.bytes((double) size.bytes()));
    }

    private final class SourceWords implements Source.Visitor<List<String>> {
        @Override
        public List<String> singleRow(Source.SingleRow row) {
            return List.of("one row");
        }

        @Override
        public List<String> scan(Source.Scan scan) {
            return describe(
                    scan.scan(),
                    scan.splits().stream().flatMap(List::stream).toList(),
                    Units.count(scan.splits().size(), "split"));
        }

        @Override
        public List<String> buckets(Source.Buckets buckets) {
            List<Chunk> chunks = buckets.tasks().stream()
                    .flatMap(task -> task.stream().chunks().stream())
                    .distinct()
                    .toList();
            return describe(buckets.scan(), chunks, Units.count(buckets.tasks().size(), "task") + ", by bucket");
        }

        @Override
        public List<String> collected(Source.Collected collected) {
            return List.of("read stage " + graph.number(collected.stage()));
        }

        @Override
        public List<String> partitions(Source.Partitions partitions) {
            return List.of("read the partitions of stage " + graph.number(partitions.stage()));
        }

        @Override
        public List<String> groups(Source.Groups groups) {
            return List.of("finish the groups of stage " + graph.number(groups.stage()));
        }

        @Override
        public List<String> windows(Source.Windows windows) {
            WindowSpec window = windows.window();
            String skew = window.uncuttable()
                    .map(call ->
                            "each partition stays in one task, and spills if it must, because every part of it would need all the values that "
                                    + sql(call.output()) + " gathers")
                    .orElse((window.partitionKeys() == 0
                                    ? "its one partition, if it is large, is"
                                    : "a partition that is hot is")
                            + " cut into ranges for many tasks");
            List<Column> order = window.sortColumns()
                    .subList(window.partitionKeys(), window.sortColumns().size());
            return List.of(
                    "window " + window.number() + ": "
                            + sql(window.calls().stream().map(WindowCall::output))
                            + (window.partitionKeys() == 0
                                    ? ""
                                    : " for each " + sql(window.partitionColumns().stream()))
                            + (order.isEmpty() ? "" : " in the order of " + sql(order.stream())) + ", from stage "
                            + graph.number(windows.stage()),
                    "  " + skew);
        }

        @Override
        public List<String> spread(Source.Spread spread) {
            return List.of("read " + Units.count(spread.partitions().size(), "hot partition") + " of stage "
                    + graph.number(spread.stage()));
        }

        @Override
        public List<String> pieces(Source.Pieces pieces) {
            return List.of(
                    "window " + pieces.window().number() + " for the ranges of stage " + graph.number(pieces.stage()));
        }

        @Override
        public List<String> shuffleJoin(Source.ShuffleJoin shuffled) {
            return describe(shuffled.join(), "");
        }

        @Override
        public List<String> fileRows(Source.FileRows rows) {
            return List.of("sort the rows of stage " + graph.number(rows.stage()));
        }

        @Override
        public List<String> branches(Source.Branches union) {
            if (union.isOneWindow()) {
                return union.branches().stream()
                        .flatMap(branch -> describe(branch.source(), branch.steps()))
                        .toList();
            }
            List<String> lines = new ArrayList<>();
            int number = 0;
            for (Source.Branch branch : union.branches()) {
                lines.add("branch " + ++number + " of a union");
                describe(branch.source(), branch.steps()).forEach(line -> lines.add("  " + line));
            }
            return lines;
        }
    }

    private List<String> describe(TableScan scan, List<Chunk> chunks, String tasks) {
        List<String> lines = new ArrayList<>();
        lines.add("scan " + scan.table().name() + " ("
                + scan.filterColumns().stream().map(Column::name).collect(joining(", ")) + "): "
                + (chunks.stream().allMatch(Chunk::rowsAreExact) ? "" : "about ")
                + Units.count(chunks.stream().mapToLong(Chunk::rows).sum(), "row") + " in " + tasks);
        Table table = scan.table();
        if (!table.partitionColumns().isEmpty()) {
            Expression pruning = Expressions.impliedFor(
                    scan.filter(),
                    IntStream.range(table.columns().size(), table.allColumns().size())
                            .mapToObj(table::filterColumn)
                            .collect(toSet()));
            lines.add("  from "
                    + Units.count(
                            chunks.stream()
                                    .map(Chunk::partitionValues)
                                    .distinct()
                                    .count(),
                            "partition")
                    + (pruning.equals(Literal.TRUE) ? ", as no condition prunes any" : ", pruned by " + sql(pruning)));
        }
        if (extended) {
            lines.add("  " + scan.positions().size() + " of "
                    + Units.count(table.allColumns().size(), "column") + ", in "
                    + files(table, chunks)
                    + " of "
                    + Units.bytes(
                            (double) chunks.stream().mapToLong(Chunk::length).sum()) + " at " + table.location());
            if (!scan.filter().equals(Literal.TRUE)) {
                lines.add("  the reader is given " + sql(scan.filter()));
            }
        }
        return lines;
    }

    private static String files(Table table, List<Chunk> chunks) {
        Map<String, Set<String>> byFormat = chunks.stream()
                .collect(Collectors.groupingBy(
                        chunk -> chunk.storage().format(), TreeMap::new, Collectors.mapping(Chunk::path, toSet())));
        return byFormat.isEmpty()
                ? Units.count(0, table.format() + " file")
                : byFormat.entrySet().stream()
                        .map(format -> Units.count(format.getValue().size(), format.getKey() + " file"))
                        .collect(joining(" and "));
    }

    private final class StepWords implements Step.Visitor<List<String>> {
        @Override
        public List<String> filter(Step.Filter filter) {
            return List.of("filter " + sql(filter.condition()));
        }

        @Override
        public List<String> project(Step.Project project) {
            return extended ? List.of("select " + sql(project.expressions().stream())) : List.of();
        }

        @Override
        public List<String> generate(Step.Generate generate) {
            return List.of("make rows by " + Spelling.shortened(generate.call().toSql(), 100)
                    + (generate.outer() ? ", or one with NULLs" : ""));
        }

        @Override
        public List<String> expand(Step.Expand expand) {
            return List.of("make " + Units.count(expand.projections().size(), "row") + " of each");
        }

        @Override
        public List<String> forbid(Step.Forbid forbid) {
            return List.of();
        }

        @Override
        public List<String> draw(Step.Draw draw) {
            return List.of();
        }

        @Override
        public List<String> combine(Step.Combine combine) {
            AggregateSpec aggregate = combine.aggregate();
            return List.of((aggregate.aggregations().isEmpty()
                            ? "keep distinct rows"
                            : "combine " + sql(aggregate.aggregations().stream().map(Aggregation::output)))
                    + (aggregate.keys().isEmpty() ? "" : " by " + sql(aggregate.keys().stream())));
        }

        @Override
        public List<String> keepFirst(Step.KeepFirst keep) {
            return List.of("keep each task's first " + Units.count(keep.count(), "row"));
        }

        @Override
        public List<String> keepLeaders(Step.KeepLeaders keep) {
            return List.of("keep each key's rows up to rank " + keep.leaders().count());
        }

        @Override
        public List<String> sort(Step.Sort sort) {
            return List.of("sort");
        }

        @Override
        public List<String> probe(Step.Probe probe) {
            return describe(probe.join(), " with stage " + graph.number(probe.stage()));
        }

        @Override
        public List<String> bucketProbe(Step.BucketProbe probe) {
            Stream<String> filters = probe.partnerSteps().stream()
                    .filter(Step.Filter.class::isInstance)
                    .map(filter -> "  its partner is filtered by " + sql(((Step.Filter) filter).condition()));
            return Stream.concat(describe(probe.join(), "").stream(), filters).toList();
        }
    }

    private List<String> describe(JoinSpec join, String partner) {
        List<String> lines = new ArrayList<>();
        List<String> terms = new ArrayList<>();
        for (int index = 0; index < join.nullSafe().size(); index++) {
            terms.add(sql(join.left().keys().get(index))
                    + (join.nullSafe().get(index) ? " <=> " : " = ")
                    + sql(join.right().keys().get(index)));
        }
        if (join.hasResidual()) {
            boolean needsParentheses = !terms.isEmpty()
                    && join.residual() instanceof Call call
                    && call.function().equals(Call.OR);
            terms.add(needsParentheses ? "(" + sql(join.residual()) + ")" : sql(join.residual()));
        }
        StageGraph.PlannedJoin planned = graph.join(join.id());
        lines.add("join " + join.id() + ": " + planned.strategy() + " " + join.typeName() + " join" + partner
                + (terms.isEmpty() ? "" : " on " + String.join(" AND ", terms)));
        lines.add("  because " + planned.reason());
        if (extended) {
            lines.add("  each hash table takes about " + Units.bytes((double) planned.tableBytes()));
            lines.add("  it passes on " + (join.output().isEmpty() ? "no column" : sql(join.output().stream())));
        }
        if (actuals != null) {
            lines.add("  actual: " + actuals.ofJoin(join.id()));
        }
        return lines;
    }

    private record SinkWords(StageId id) implements Sink.Visitor<String> {
        @Override
        public String shuffle(Sink.Shuffle shuffle) {
            String named = shuffle.namedHotKeys().length == 0
                    ? ""
                    : ", with " + Units.count(shuffle.namedHotKeys().length, "key") + " named as hot";
            return shuffle.join().nestedLoop()
                    ? "store for the tiles of join " + shuffle.join().id()
                    : "shuffle into " + shuffle.partitions() + " partitions for join "
                            + shuffle.join().id() + "; "
                            + (shuffle.line().rows() == TaskSpec.Diversion.NEVER
                                    ? "hot keys are not spread, as " + Settings.SKEW_JOIN.name() + " is false"
                                    : "a key is hot above "
                                            + Units.count(shuffle.line().rows(), "row") + " or "
                                            + Units.bytes(
                                                    (double) shuffle.line().bytes()) + named);
        }

        @Override
        public String toBuckets(Sink.ToBuckets buckets) {
            return "shuffle into " + Units.count(buckets.partitions(), "bucket") + " for join " + id.node();
        }

        @Override
        public String byKey(Sink.ByKey keyed) {
            return "shuffle into " + Units.count(keyed.partitions(), "partition");
        }

        @Override
        public String toRanges(Sink.ToRanges ranges) {
            return "shuffle into " + Units.count(ranges.partitions(), "partition");
        }

        @Override
        public String toWindows(Sink.ToWindows windows) {
            return "shuffle into " + Units.count(windows.partitions(), "partition") + " for window "
                    + windows.window().number();
        }

        @Override
        public String toPiece(Sink.ToPiece piece) {
            return "store each range, with a summary for the others";
        }

        @Override
        public String toFiles(Sink.ToFiles files) {
            return "shuffle by partition and bucket";
        }

        @Override
        public String collect(Sink.Collect collect) {
            return collect.limit() != Sink.Collect.UNLIMITED
                    ? "keep " + Units.count(collect.limit(), "row")
                    : switch (id.role()) {
                        case RESULT -> "return the rows";
                        case BROADCAST -> "broadcast";
                        case UNSORTED -> "store, with a sample by which a large sort is cut into ranges";
                        case SHARED -> "store once, for all that read it";
                        default -> "store";
                    };
        }

        @Override
        public String write(Sink.Write write) {
            return "write files";
        }
    }

    private String sql(Expression expression) {
        return sql(Stream.of(expression));
    }

    private String sql(Stream<? extends Expression> expressions) {
        String text = expressions.map(Expressions::toSql).collect(joining(", "));
        return extended || text.length() <= MAX_EXPRESSION_LENGTH
                ? text
                : text.substring(0, MAX_EXPRESSION_LENGTH) + "...";
    }
}
