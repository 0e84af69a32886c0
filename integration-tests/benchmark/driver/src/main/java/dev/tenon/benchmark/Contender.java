package dev.tenon.benchmark;

/** An engine, run in a certain way. Peers come first, so that one has given the expected rows when Tenon's turn comes. */
enum Contender {
    SPARK("Spark"),
    DUCKDB("DuckDB"),
    HIVE("Hive"),
    TENON("Tenon"),
    WITHOUT_SETTINGS("Tenon with no settings"),
    RELEASED("the last release with no settings"),
    TENON_ON_PARQUET("Tenon on Parquet"),
    ONE_THREAD("Tenon with one thread"),
    TWO_THREADS("Tenon with two threads"),
    ONE_CORE("Tenon on one core"),
    TWO_CORES("Tenon on two cores"),
    TENFOLD("Tenon on ten times the rows"),
    SPARK_ON_YARN("Spark on YARN"),
    IDLE_ON_YARN("an idle application on YARN"),
    TENON_ON_YARN("Tenon on YARN");

    private final String title;

    Contender(String title) {
        this.title = title;
    }

    boolean needsCluster() {
        return this == SPARK_ON_YARN || this == IDLE_ON_YARN || this == TENON_ON_YARN;
    }

    @Override
    public String toString() {
        return title;
    }
}
