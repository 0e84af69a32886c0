package dev.tenon.sql.parse;

import dev.tenon.sql.grammar.HiveQlParser;
import dev.tenon.sql.script.Limits;
import dev.tenon.sql.syntax.Sample;
import dev.tenon.sql.syntax.Select;
import dev.tenon.sql.syntax.Term;
import java.util.List;
import java.util.Locale;
import java.util.OptionalLong;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads TABLESAMPLE, GROUP BY, and the clauses that arrange a result. */
record ClauseReader(Tokens tokens, TermReader terms) {
    Sample sample(HiveQlParser.SampleContext node) {
        if (node.bucket != null) {
            long buckets = tokens.integer(node.buckets, "The number of buckets", 1, Integer.MAX_VALUE);
            return new Sample.Bucket(
                    tokens.integer(node.bucket, "The bucket", 1, buckets), buckets, terms.list(node.expressions()));
        }
        if (node.rows != null) {
            return new Sample.RowCount(tokens.integer(node.rows, "The number of rows", 0, Integer.MAX_VALUE));
        }
        if (node.percent != null) {
            String digits = node.percent.getText();
            if (!digits.matches("[0-9.]+") || Double.parseDouble(digits) > 100) {
                throw tokens.at(node.percent).error("A percentage must be a plain number from 0 to 100.");
            }
            return new Sample.Share(Double.parseDouble(digits) / 100);
        }
        Matcher size = Pattern.compile("(\\d{1,9})([BKMG])")
                .matcher(node.size.getText().toUpperCase(Locale.ROOT));
        if (!size.matches()) {
            throw tokens.at(node.size)
                    .error("The size of a sample is up to nine digits and then B, K, M or G, as in 100M.");
        }
        return new Sample.ByteCount(Long.parseLong(size.group(1)) << (10 * "BKMG".indexOf(size.group(2))));
    }

    Select.Grouping grouping(HiveQlParser.GroupByContext node) {
        List<Term> keys = terms.list(node.expressions());
        String kind = node.kind == null ? "" : node.kind.getText().toLowerCase(Locale.ROOT);
        if (keys.size() == 1 && keys.get(0) instanceof Term.Several several) {
            keys = several.terms();
        } else if (kind.isEmpty()
                && keys.size() == 1
                && keys.get(0) instanceof Term.Apply call
                && Set.of("rollup", "cube").contains(call.function())) {
            kind = call.function();
            keys = call.arguments();
        }
        for (Term key : keys) {
            if (key instanceof Term.Apply call && Set.of("rollup", "cube").contains(call.function())) {
                throw key.position()
                        .error("ROLLUP or CUBE beside other keys is not supported. List the GROUPING SETS.");
            }
        }
        if (node.groupingSets() != null && !kind.isEmpty()) {
            throw tokens.at(node.groupingSets()).error("Write either GROUPING SETS, or ROLLUP or CUBE.");
        }
        double count = switch (kind) {
            case "cube" -> Math.pow(2, keys.size());
            case "rollup" -> keys.size() + 1;
            default ->
                node.groupingSets() == null
                        ? 0
                        : node.groupingSets().groupingSet().size();
        };
        if (count > Limits.GROUPING_SETS) {
            throw tokens.at(node)
                    .error(Limits.passed(
                            "This GROUP BY", Limits.GROUPING_SETS, "grouping set", "List those that you need."));
        }
        return new Select.Grouping(
                keys,
                node.groupingSets() == null
                        ? sets(keys, kind, (int) count)
                        : node.groupingSets().groupingSet().stream()
                                .map(this::set)
                                .toList());
    }

    private static List<List<Term>> sets(List<Term> keys, String kind, int count) {
        return IntStream.range(0, count)
                .mapToObj(set -> kind.equals("rollup")
                        ? keys.subList(0, set)
                        : IntStream.range(0, keys.size())
                                .filter(key -> (set >> key & 1) != 0)
                                .mapToObj(keys::get)
                                .toList())
                .toList();
    }

    private List<Term> set(HiveQlParser.GroupingSetContext node) {
        if (node.expression() == null) {
            return List.of();
        }
        Term term = terms.read(node.expression());
        return term instanceof Term.Several several ? several.terms() : List.of(term);
    }

    Select.Arrangement arrangement(HiveQlParser.ArrangementContext node) {
        List<Term> distribution = terms.list(node.cluster == null ? node.distribute : node.cluster);
        List<Select.SortItem> order = node.cluster != null
                ? distribution.stream()
                        .map(term -> new Select.SortItem(term, true, true))
                        .toList()
                : sortItems(node.sortItems());
        HiveQlParser.LimitContext limit = node.limit();
        if (limit == null) {
            return new Select.Arrangement(distribution, order, node.ORDER() != null, OptionalLong.empty(), 0);
        }
        long count = tokens.integer(limit.count, "A LIMIT", 0, Long.MAX_VALUE);
        long offset = limit.offset == null ? 0 : tokens.integer(limit.offset, "An offset", 0, Long.MAX_VALUE);
        long wanted = count + Math.min(offset, Long.MAX_VALUE - count);
        return new Select.Arrangement(distribution, order, node.ORDER() != null, OptionalLong.of(wanted), offset);
    }

    List<Select.SortItem> sortItems(HiveQlParser.@Nullable SortItemsContext node) {
        return Stream.ofNullable(node)
                .flatMap(items -> items.sortItem().stream())
                .map(item -> new Select.SortItem(
                        terms.read(item.expression()),
                        item.DESC() == null,
                        item.NULLS() == null ? null : item.FIRST() != null))
                .toList();
    }
}
