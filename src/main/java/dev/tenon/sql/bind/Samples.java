package dev.tenon.sql.bind;

import dev.tenon.expression.Call;
import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Literal;
import dev.tenon.plan.logical.Draw;
import dev.tenon.plan.logical.Filter;
import dev.tenon.plan.logical.Limit;
import dev.tenon.plan.logical.Relation;
import dev.tenon.plan.logical.Scan;
import dev.tenon.plan.logical.Window;
import dev.tenon.sql.syntax.From;
import dev.tenon.sql.syntax.Name;
import dev.tenon.sql.syntax.Sample;
import dev.tenon.sql.syntax.Term;
import dev.tenon.storage.table.Table;
import dev.tenon.storage.table.TableFiles;
import dev.tenon.vector.Type;
import java.util.List;

/** Binds TABLESAMPLE. A filter on partitions can pass each kind of sample, so that it is taken of those partitions alone. */
record Samples(TermBinder terms, From.Sampled from) {
    /** Fixed, so that a query takes the same share each time that it is run in the same way. */
    private static final long SEED = 0x53414D50L;

    Binder.Bound bind(Binder.Bound table, Additions additions) {
        if (!(table.relation() instanceof Scan scan)) {
            throw from.position().error("Only a table can be sampled. For a view or a WITH, write WHERE rand() < 0.1.");
        }
        return new Binder.Bound(sample(scan, new Context(table.scope(), additions)), table.scope());
    }

    private Relation sample(Scan scan, Context context) {
        if (from.sample() instanceof Sample.Bucket bucket) {
            return context.additions().filter(scan, List.of(isIn(bucket, scan.table(), context)));
        }
        if (from.sample() instanceof Sample.Share share) {
            Column drawn = terms.newColumn("rand()", Type.DOUBLE);
            return new Filter(new Draw(scan, drawn, SEED), call("<", drawn, new Literal(Type.DOUBLE, share.share())));
        }
        if (from.sample() instanceof Sample.ByteCount size) {
            return new Scan(
                    scan.table().with(TableFiles.SAMPLE_BYTES, Long.toString(size.bytes())),
                    scan.columns(),
                    scan.positions());
        }
        long rows = ((Sample.RowCount) from.sample()).rows();
        List<Column> partition = scan.columns()
                .subList(scan.table().columns().size(), scan.columns().size());
        return partition.isEmpty()
                ? new Limit(scan, rows)
                : Window.numbering(scan, partition, List.of(), terms.newColumn("row_number()", Type.INT))
                        .whereNumber("<=", rows);
    }

    /** Hive hashes as the table is bucketed, and a table of its own that names no version has the first. */
    private Expression isIn(Sample.Bucket bucket, Table table, Context context) {
        String version = table.properties()
                .getOrDefault("bucketing_version", table.properties().containsKey("transient_lastDdlTime") ? "1" : "2");
        Expression hash = call(
                version.strip().equals("2") ? "murmur_hash" : "hash",
                keys(bucket, table).stream()
                        .map(key -> terms.bind(key, context))
                        .toArray(Expression[]::new));
        Expression positive = call("&", hash, new Literal(Type.INT, (long) Integer.MAX_VALUE));
        return call(
                Call.EQUAL,
                call("%", positive, new Literal(Type.INT, bucket.buckets())),
                new Literal(Type.INT, bucket.number() - 1));
    }

    private List<Term> keys(Sample.Bucket bucket, Table table) {
        if (!bucket.keys().isEmpty()) {
            return bucket.keys();
        }
        if (table.bucketing() == null) {
            throw from.position()
                    .error(table.name() + " is not bucketed. Say what to sample it ON, such as a column or rand().");
        }
        return table.bucketing().columns().stream()
                .<Term>map(column -> new Term.Identifier(new Name(from.position(), column)))
                .toList();
    }

    private Expression call(String function, Expression... arguments) {
        return terms.call(from.position(), function, arguments);
    }
}
