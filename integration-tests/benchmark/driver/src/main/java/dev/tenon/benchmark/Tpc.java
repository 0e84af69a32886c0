package dev.tenon.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The tables and the statements of TPC-H and TPC-DS. */
final class Tpc {
    static final List<String> H_TABLES =
            List.of("customer", "lineitem", "nation", "orders", "part", "partsupp", "region", "supplier");

    /** In a folder of their own, since both have a customer. */
    static final List<String> DS_TABLES =
            Stream.of("""
                    call_center catalog_page catalog_returns catalog_sales customer customer_address
                    customer_demographics date_dim household_demographics income_band inventory item promotion reason
                    ship_mode store store_returns store_sales time_dim warehouse web_page web_returns web_sales
                    web_site""".split("\\s", -1)).map(name -> "tpcds/" + name).toList();

    private static final Set<Integer> DS_QUERIES_IN_TWO_PARTS = Set.of(14, 23, 24, 39);

    private Tpc() {}

    /** The texts that come with the generator, less a form of literal that only Trino has. */
    static List<String> hStatements() {
        return IntStream.rangeClosed(1, 22)
                .mapToObj(number -> resource("/io/trino/tpch/queries/q" + number + ".sql"))
                .map(text -> text.replaceAll("--.*", "").replaceAll("decimal '(.*?)'", "$1"))
                .flatMap(text -> Stream.of(text.split(";", -1)))
                .map(String::strip)
                .filter(statement -> !statement.isEmpty())
                .toList();
    }

    /** The 103 texts that Spark is tested with. */
    static List<String> dsStatements() {
        return IntStream.rangeClosed(1, 99)
                .boxed()
                .flatMap(number -> (DS_QUERIES_IN_TWO_PARTS.contains(number) ? Stream.of("a", "b") : Stream.of(""))
                        .map(part ->
                                resource("/tpcds/q" + number + part + ".sql").strip()))
                .toList();
    }

    private static String resource(String name) {
        try (InputStream in = Tpc.class.getResourceAsStream(name)) {
            return new String(in.readAllBytes(), UTF_8);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}
