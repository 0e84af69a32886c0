package dev.tenon.function;

import dev.tenon.function.define.Definition;
import dev.tenon.function.define.Definition.Unsupported.Kind;
import java.util.List;
import java.util.stream.Stream;

/** Hive's aggregate, window and table functions that Tenon refuses, so that it can say so and offers no other spelling. */
final class UnsupportedFunctions {
    static final List<Definition> DEFINITIONS = Stream.of(
                    entries(
                            Kind.AGGREGATE,
                            "std",
                            "stddev",
                            "stddev_pop",
                            "stddev_samp",
                            "variance",
                            "var_pop",
                            "var_samp"),
                    entries(Kind.AGGREGATE, "regr_avgx", "regr_avgy", "regr_count", "regr_intercept", "regr_r2"),
                    entries(Kind.AGGREGATE, "regr_slope", "regr_sxx", "regr_sxy", "regr_syy"),
                    entries(Kind.AGGREGATE, "percentile", "percentile_approx", "percentile_cont", "percentile_disc"),
                    entries(Kind.AGGREGATE, "approx_distinct", "histogram_numeric"),
                    entries(Kind.WINDOW, "row_number", "rank", "dense_rank", "percent_rank", "cume_dist", "ntile"),
                    entries(Kind.WINDOW, "lag", "lead", "first_value", "last_value"),
                    entries(Kind.TABLE, "explode", "posexplode", "inline", "stack", "json_tuple", "parse_url_tuple"))
            .flatMap(List::stream)
            .toList();

    private UnsupportedFunctions() {}

    private static List<Definition> entries(Kind kind, String... names) {
        return Stream.of(names)
                .<Definition>map(name -> new Definition.Unsupported(name, kind))
                .toList();
    }
}
