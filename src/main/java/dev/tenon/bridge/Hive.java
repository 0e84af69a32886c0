package dev.tenon.bridge;

import dev.tenon.vector.Batch;
import dev.tenon.vector.Field;
import dev.tenon.vector.Type;
import dev.tenon.vector.Vector;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.LongConsumer;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/** What Tenon asks of Hive's jars, in its own terms. Every call, of this or of what it returns, goes through {@link Bridge#call}. */
public interface Hive {
    enum Kind {
        SCALAR,
        AGGREGATE,
        TABLE
    }

    /** What a function's class says of itself. One that is {@code stateful} is never {@code deterministic}. */
    record Declaration(Kind kind, boolean deterministic, boolean stateful, String description) {}

    /**
     * What a call gives.
     *
     * @param result of a table function, the struct of its columns
     * @param state of an aggregate, and otherwise VOID
     */
    record Signature(Type result, Type state) {}

    /** The class of one of Hive's own functions. */
    Optional<String> builtIn(String name) throws Exception;

    Declaration declaration(String className) throws Exception;

    Signature signature(UserCall call) throws Exception;

    Scalar scalar(UserCall call, TaskScope task) throws Exception;

    Aggregate aggregate(UserCall call, TaskScope task) throws Exception;

    Table table(UserCall call, TaskScope task) throws Exception;

    interface Scalar {
        /** {@code growth} hears of the result's size as that grows. */
        Vector evaluate(Batch arguments, LongConsumer growth) throws Exception;
    }

    /** Numbered groups. A state or a result is the only member of a struct, since NULL is kept for a group without rows. */
    interface Aggregate {
        void add(Batch arguments, int[] groups) throws Exception;

        void merge(Vector states, int[] groups) throws Exception;

        Vector states(int from, int to) throws Exception;

        Vector results(int from, int to) throws Exception;

        /** What a group without rows gives, as one plain value. */
        Vector resultOfNoRows() throws Exception;

        /** About the size of a group's state, if its type lets it grow. */
        long bytesOf(int group);

        /** The most that the states of all groups take, if their type lets them grow. */
        long bytes();
    }

    interface Table {
        void process(Batch arguments, Rows made) throws Exception;

        void close(Rows made) throws Exception;

        /** As {@link dev.tenon.function.define.Generator.Output}. */
        interface Rows {
            int batchRows();

            void accept(Batch made, int[] sources);
        }
    }

    /** The classes that read and write some files, with the table's columns and properties. */
    record Classes(
            String serDe,
            String inputFormat,
            String outputFormat,
            String table,
            List<Field> columns,
            Map<String, String> properties) {}

    /** Bytes of a file. */
    record Range(long offset, long length) {}

    SerDe serDe(Classes classes, Configuration configuration) throws Exception;

    interface SerDe {
        /** Those that it makes of a row, which need not be those that it was given. */
        List<Field> columns() throws Exception;

        /** Where the input format cuts a file, into about so many parts. They cover it, in order. */
        List<Range> cut(Path file, long length, int parts) throws Exception;

        /** Reads the columns at these positions, of a whole file or of adjacent parts. */
        Records read(Path file, @Nullable Range part, List<Integer> positions) throws Exception;

        /** What the names of new files end with. Fails if they cannot be written. */
        String extension() throws Exception;

        /** It takes the SerDe's own {@link #columns}. */
        Writer write(Path file) throws Exception;
    }

    interface Records {
        /** Passes over one. Returns false if there was none. */
        boolean skip() throws Exception;

        /** It is empty at the end. */
        Batch next(int mostRows) throws Exception;

        /** How far into the file they have been fetched. */
        long position() throws Exception;

        void close() throws Exception;
    }

    interface Writer {
        void write(Batch rows) throws Exception;

        void close(boolean abandoned) throws Exception;
    }
}
