package dev.tenon.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.stream.IntStream;
import org.apache.hadoop.hive.ql.exec.vector.BytesColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.ColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.LongColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatch;
import org.apache.orc.TypeDescription;

/**
 * Users and events with the distributions of those that Spark makes, but ten times as many. Every value is a function of
 * the row's number, so the rows of the join follow without joining.
 */
final class TenfoldRows {
    static final int FACTOR = 10;

    static final String USERS = "struct<id:bigint,name:string,country:string>";
    static final String EVENTS = "struct<user_id:bigint,ts:bigint,amount:decimal(12,2),url:string>";

    private static final long JOINED_START = RowHash.start(TypeDescription.fromString(
                    "struct<user_id:bigint,ts:bigint,amount:decimal(12,2),url:string,name:string,country:string>")
            .getChildren());
    private static final byte[][] COUNTRIES = numbered("country_", 200);
    private static final byte[][] URLS = numbered("https://shop.example/catalog/item/", 1_000);
    private static final byte[] NAME = "user_0123456789".getBytes(UTF_8);
    private static final int NAME_DIGITS = 10;

    private enum Purpose {
        NAME,
        COUNTRY,
        USER,
        HOT,
        TIME,
        AMOUNT,
        URL
    }

    private final long users;
    private final long events;
    private final long drawnUsers;
    private final long hotUser;

    TenfoldRows(double scale) {
        users = FACTOR * Math.round(4_000_000 * scale);
        events = FACTOR * Math.round(20_000_000 * scale);
        drawnUsers = FACTOR * Math.round(4_210_000 * scale);
        hotUser = FACTOR * Math.round(1_234_567 * scale);
    }

    long users() {
        return users;
    }

    long events() {
        return events;
    }

    void addUser(VectorizedRowBatch batch, long number) {
        int row = batch.size++;
        ((LongColumnVector) batch.cols[0]).vector[row] = number + 1;
        setText(batch.cols[1], row, name(number + 1));
        setText(batch.cols[2], row, country(number + 1));
    }

    void addEvent(VectorizedRowBatch batch, long number, boolean hot) {
        int row = batch.size++;
        ((LongColumnVector) batch.cols[0]).vector[row] = user(number, hot);
        ((LongColumnVector) batch.cols[1]).vector[row] = time(number);
        ((LongColumnVector) batch.cols[2]).vector[row] = cents(number);
        setText(batch.cols[3], row, url(number));
    }

    /** The inner join of a range of events to the users. */
    Digest joined(long from, long to, boolean hot) {
        long rows = 0;
        long sum = 0;
        for (long event = from; event < to; event++) {
            long user = user(event, hot);
            if (user <= users) {
                long hash = RowHash.withNumber(JOINED_START, user);
                hash = RowHash.withNumber(hash, time(event));
                hash = RowHash.withNumber(hash, cents(event));
                hash = RowHash.withText(hash, url(event));
                hash = RowHash.withText(hash, name(user));
                sum += RowHash.withText(hash, country(user));
                rows++;
            }
        }
        return new Digest(rows, sum);
    }

    private long user(long event, boolean hot) {
        return hot && below(2, Purpose.HOT, event) == 0 ? hotUser : 1 + below(drawnUsers, Purpose.USER, event);
    }

    private static long time(long event) {
        return 1_700_000_000_000L + 100 * event + below(100, Purpose.TIME, event);
    }

    private static long cents(long event) {
        return below(100_000, Purpose.AMOUNT, event);
    }

    private static byte[] url(long event) {
        return URLS[(int) below(URLS.length, Purpose.URL, event)];
    }

    private static byte[] name(long user) {
        byte[] name = NAME.clone();
        long digits = below(1L << (4 * NAME_DIGITS), Purpose.NAME, user);
        for (int index = name.length - NAME_DIGITS; index < name.length; index++) {
            name[index] = (byte) Character.forDigit((int) (digits & 15), 16);
            digits >>= 4;
        }
        return name;
    }

    private static byte[] country(long user) {
        return COUNTRIES[(int) below(COUNTRIES.length, Purpose.COUNTRY, user)];
    }

    /** A repeatable, evenly spread whole number from 0 to {@code limit - 1}. Each purpose draws independently. */
    private static long below(long limit, Purpose purpose, long number) {
        return Math.floorMod(RowHash.mix(RowHash.mix(number) + purpose.name().hashCode()), limit);
    }

    private static void setText(ColumnVector column, int row, byte[] text) {
        ((BytesColumnVector) column).setRef(row, text, 0, text.length);
    }

    private static byte[][] numbered(String prefix, int count) {
        return IntStream.range(0, count)
                .mapToObj(number -> (prefix + number).getBytes(UTF_8))
                .toArray(byte[][]::new);
    }
}
