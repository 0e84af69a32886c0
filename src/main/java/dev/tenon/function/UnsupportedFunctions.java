package dev.tenon.function;

import dev.tenon.function.define.Definition;
import dev.tenon.function.define.Definition.Unsupported.Kind;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Hive's functions that Tenon lacks, so that it can say so and offers no other spelling. */
final class UnsupportedFunctions {
    /** These ask Hive's session, its plan or its server, and would fail or give NULL without. */
    private static final Set<String> INSIDE_HIVE = Set.of(
            "current_groups",
            "current_authorizer",
            "surrogate_key",
            "bucket_number",
            "in_bloom_filter",
            "get_splits",
            "get_llap_splits",
            "get_sql_schema",
            "matchpath");

    static final List<Definition> DEFINITIONS = Stream.of(
                    entries(Kind.AGGREGATE, "ngrams", "context_ngrams", "bloom_filter"),
                    entries(
                            Kind.SCALAR,
                            "reflect2",
                            "in_file",
                            "in_bloom_filter",
                            "version",
                            "buildversion",
                            "current_groups",
                            "current_authorizer"),
                    entries(
                            Kind.SCALAR,
                            "surrogate_key",
                            "tumbling_window",
                            "deserialize",
                            "bucket_number",
                            "toarray",
                            "tomap",
                            "tostruct"),
                    entries(
                            Kind.SCALAR,
                            "udftoboolean",
                            "udftobyte",
                            "udftoshort",
                            "udftointeger",
                            "udftolong",
                            "udftofloat",
                            "udftodouble"),
                    entries(
                            Kind.TABLE,
                            "replicate_rows",
                            "get_splits",
                            "get_llap_splits",
                            "get_sql_schema",
                            "matchpath"))
            .flatMap(List::stream)
            .toList();

    private UnsupportedFunctions() {}

    private static List<Definition> entries(Kind kind, String... names) {
        return Stream.of(names)
                .<Definition>map(name -> new Definition.Unsupported(name, kind, !INSIDE_HIVE.contains(name)))
                .toList();
    }
}
