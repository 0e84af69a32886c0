package dev.tenon.catalog.metastore.client;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.apache.thrift.TException;
import org.apache.thrift.TSerializable;
import org.apache.thrift.protocol.TProtocol;

/**
 * A method of the metastore's service. Hive's generated client would bring all its thousands of classes, and lacks what only older
 * servers have.
 *
 * @param faults what the exceptions that it declares mean, in their order
 */
public record Call<T>(String name, Reply<T> reply, List<Fault> faults) {
    public enum Fault {
        /** There is no such database, table, partition, function, lock or transaction. */
        MISSING,
        EXISTS,
        /** What was asked breaks one of Hive's rules. */
        INVALID,
        /** Any other, such as a lack of rights. */
        FAILED,
        /** The server is of a version without this method. */
        UNKNOWN_METHOD
    }

    /** Reads the value that a method returns. */
    @FunctionalInterface
    public interface Reply<T> {
        T read(TProtocol in) throws TException;
    }

    /** For a method that returns nothing, or nothing of interest. Its result is always true. */
    public static Call<Boolean> of(String name, Fault... faults) {
        return new Call<>(name, Call.NO_REPLY, List.of(faults));
    }

    public static <T extends TSerializable> Call<T> of(String name, Supplier<T> empty, Fault... faults) {
        return new Call<>(name, struct(empty), List.of(faults));
    }

    public static <T extends TSerializable> Call<List<T>> ofList(String name, Supplier<T> empty, Fault... faults) {
        return new Call<>(name, list(struct(empty)), List.of(faults));
    }

    public static Call<List<String>> ofTexts(String name, Fault... faults) {
        return new Call<>(name, list(TProtocol::readString), List.of(faults));
    }

    private static final Reply<Boolean> NO_REPLY = in -> true;

    boolean hasReply() {
        return !reply.equals(NO_REPLY);
    }

    private static <T extends TSerializable> Reply<T> struct(Supplier<T> empty) {
        return in -> {
            T struct = empty.get();
            struct.read(in);
            return struct;
        };
    }

    private static <T> Reply<List<T>> list(Reply<T> element) {
        return in -> {
            List<T> elements = new ArrayList<>();
            for (int left = in.readListBegin().size; left > 0; left--) {
                elements.add(element.read(in));
            }
            in.readListEnd();
            return elements;
        };
    }
}
