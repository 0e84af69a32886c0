package dev.tenon.planner;

import static java.util.stream.Collectors.joining;

import dev.tenon.plan.stage.Sink;
import dev.tenon.plan.stage.Source;
import dev.tenon.plan.stage.Stage;
import dev.tenon.plan.stage.StageId;
import dev.tenon.plan.stage.Step;
import java.util.List;
import java.util.stream.Stream;

/** A stage in a few words, such as "scan events, join 1, write". */
public final class StageTitle {
    private static final int MOST_WORDS_OF_BRANCHES = 4;

    private StageTitle() {}

    public static String of(Stage stage) {
        Words words = new Words(stage.id());
        return Stream.concat(
                        words.of(stage.source(), stage.steps()), stage.sink().accept(words))
                .distinct()
                .collect(joining(", "));
    }

    private record Words(StageId id)
            implements Source.Visitor<Stream<String>>, Step.Visitor<Stream<String>>, Sink.Visitor<Stream<String>> {
        Stream<String> of(Source source, List<Step> steps) {
            return Stream.concat(source.accept(this), steps.stream().flatMap(step -> step.accept(this)));
        }

        @Override
        public Stream<String> singleRow(Source.SingleRow row) {
            return Stream.of("one row");
        }

        @Override
        public Stream<String> scan(Source.Scan scan) {
            return Stream.of("scan " + scan.scan().table().name());
        }

        @Override
        public Stream<String> buckets(Source.Buckets buckets) {
            return Stream.of("scan " + buckets.scan().table().name());
        }

        @Override
        public Stream<String> collected(Source.Collected collected) {
            return Stream.of("read");
        }

        @Override
        public Stream<String> partitions(Source.Partitions partitions) {
            return Stream.of("read");
        }

        @Override
        public Stream<String> groups(Source.Groups groups) {
            return Stream.of("group");
        }

        @Override
        public Stream<String> windows(Source.Windows windows) {
            return Stream.of("window " + windows.window().number());
        }

        @Override
        public Stream<String> spread(Source.Spread spread) {
            return Stream.of("read hot keys");
        }

        @Override
        public Stream<String> pieces(Source.Pieces pieces) {
            return Stream.of("window " + pieces.window().number());
        }

        @Override
        public Stream<String> shuffleJoin(Source.ShuffleJoin shuffled) {
            return Stream.of("join " + shuffled.join().id());
        }

        @Override
        public Stream<String> fileRows(Source.FileRows rows) {
            return Stream.of("sort");
        }

        @Override
        public Stream<String> branches(Source.Branches union) {
            List<String> first = union.branches().stream()
                    .flatMap(branch -> of(branch.source(), branch.steps()))
                    .distinct()
                    .limit(MOST_WORDS_OF_BRANCHES)
                    .toList();
            boolean isOneWindow = union.isOneWindow();
            return Stream.concat(first.stream(), isOneWindow ? Stream.empty() : Stream.of("union"));
        }

        @Override
        public Stream<String> filter(Step.Filter filter) {
            return Stream.empty();
        }

        @Override
        public Stream<String> project(Step.Project project) {
            return Stream.empty();
        }

        @Override
        public Stream<String> generate(Step.Generate generate) {
            return Stream.empty();
        }

        @Override
        public Stream<String> expand(Step.Expand expand) {
            return Stream.empty();
        }

        @Override
        public Stream<String> forbid(Step.Forbid forbid) {
            return Stream.empty();
        }

        @Override
        public Stream<String> draw(Step.Draw draw) {
            return Stream.empty();
        }

        @Override
        public Stream<String> combine(Step.Combine combine) {
            return Stream.empty();
        }

        @Override
        public Stream<String> keepFirst(Step.KeepFirst keep) {
            return Stream.empty();
        }

        @Override
        public Stream<String> keepLeaders(Step.KeepLeaders keep) {
            return Stream.empty();
        }

        @Override
        public Stream<String> sort(Step.Sort sort) {
            return Stream.of("sort");
        }

        @Override
        public Stream<String> probe(Step.Probe probe) {
            return Stream.of("join " + probe.join().id());
        }

        @Override
        public Stream<String> bucketProbe(Step.BucketProbe probe) {
            return Stream.of("join " + probe.join().id());
        }

        @Override
        public Stream<String> shuffle(Sink.Shuffle shuffle) {
            return Stream.of("shuffle");
        }

        @Override
        public Stream<String> toBuckets(Sink.ToBuckets buckets) {
            return Stream.of("shuffle");
        }

        @Override
        public Stream<String> byKey(Sink.ByKey keyed) {
            return Stream.of("shuffle");
        }

        @Override
        public Stream<String> toRanges(Sink.ToRanges ranges) {
            return Stream.of("shuffle");
        }

        @Override
        public Stream<String> toWindows(Sink.ToWindows windows) {
            return Stream.of("shuffle");
        }

        @Override
        public Stream<String> toPiece(Sink.ToPiece piece) {
            return Stream.of("store for window " + piece.window().number());
        }

        @Override
        public Stream<String> toFiles(Sink.ToFiles files) {
            return Stream.of("shuffle");
        }

        @Override
        public Stream<String> collect(Sink.Collect collect) {
            return id.role() == StageId.Role.BROADCAST ? Stream.of("broadcast") : Stream.empty();
        }

        @Override
        public Stream<String> write(Sink.Write write) {
            return Stream.of("write");
        }
    }
}
