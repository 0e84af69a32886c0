package dev.tenon.function.define;

import dev.tenon.expression.Expression;
import dev.tenon.expression.Implementation;
import dev.tenon.expression.Routine;
import dev.tenon.expression.Traits;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An entry of a {@link FunctionCatalog}. */
public sealed interface Definition {
    /** In lower case: the one that calls carry, then its synonyms. */
    List<String> names();

    /** The text for DESCRIBE FUNCTION: how a call is written, a colon, and what it gives. */
    String description();

    /** Applies the function for this kind, so that no user of the catalog compiles until it has provided for a new one. */
    <T> T match(
            Function<Scalar, T> ofScalar,
            Function<Aggregate, T> ofAggregate,
            Function<Window, T> ofWindow,
            Function<Contextual, T> ofContextual,
            Function<Table, T> ofTable,
            Function<Unsupported, T> ofUnsupported);

    /** The signature. It checks the arguments, casts them to what the code works on, and decides the result's type. */
    interface Resolver {
        Expression resolve(Invocation invocation);
    }

    /**
     * A function or an operator that makes one value of each row.
     *
     * @param routine absent where the resolver answers in terms of other functions
     */
    record Scalar(
            List<String> names,
            String description,
            Resolver resolver,
            @Nullable Routine routine) implements Definition {

        @Override
        public <T> T match(
                Function<Scalar, T> ofScalar,
                Function<Aggregate, T> ofAggregate,
                Function<Window, T> ofWindow,
                Function<Contextual, T> ofContextual,
                Function<Table, T> ofTable,
                Function<Unsupported, T> ofUnsupported) {
            return ofScalar.apply(this);
        }

        public boolean isDeterministic() {
            return routine == null || routine.traits().deterministic();
        }

        public Scalar alsoNamed(String... synonyms) {
            return new Scalar(
                    Stream.concat(names.stream(), Stream.of(synonyms)).toList(), description, resolver, routine);
        }
    }

    /**
     * A function that makes one value of a group of rows.
     *
     * @param function absent where the resolver answers in terms of other aggregates
     */
    record Aggregate(
            List<String> names,
            String description,
            GroupResolver resolver,
            @Nullable AggregateFunction function) implements Definition {
        @Override
        public <T> T match(
                Function<Scalar, T> ofScalar,
                Function<Aggregate, T> ofAggregate,
                Function<Window, T> ofWindow,
                Function<Contextual, T> ofContextual,
                Function<Table, T> ofTable,
                Function<Unsupported, T> ofUnsupported) {
            return ofAggregate.apply(this);
        }
    }

    /** The signature of an aggregate. It answers with an expression over results that it asks of the group. */
    interface GroupResolver {
        Expression resolve(Invocation invocation, Group group);
    }

    /** The signature of a table function. It may answer with a call of another. */
    interface TableResolver {
        TableCall resolve(Invocation invocation);

        /** For a LATERAL VIEW, where the rest is for a select list. */
        default TableCall resolveLateral(Invocation invocation) {
            return resolve(invocation);
        }
    }

    /**
     * A function that makes any number of rows of each row.
     *
     * @param function absent where the resolver answers in terms of another table function
     */
    record Table(
            List<String> names,
            String description,
            TableResolver resolver,
            @Nullable TableFunction function) implements Definition {
        @Override
        public <T> T match(
                Function<Scalar, T> ofScalar,
                Function<Aggregate, T> ofAggregate,
                Function<Window, T> ofWindow,
                Function<Contextual, T> ofContextual,
                Function<Table, T> ofTable,
                Function<Unsupported, T> ofUnsupported) {
            return ofTable.apply(this);
        }
    }

    /** A function that makes a value for each row of the rows around it, and is no aggregate. */
    record Window(String description, WindowResolver resolver, WindowFunction function) implements Definition {
        @Override
        public <T> T match(
                Function<Scalar, T> ofScalar,
                Function<Aggregate, T> ofAggregate,
                Function<Window, T> ofWindow,
                Function<Contextual, T> ofContextual,
                Function<Table, T> ofTable,
                Function<Unsupported, T> ofUnsupported) {
            return ofWindow.apply(this);
        }

        @Override
        public List<String> names() {
            return List.of(function.name());
        }
    }

    /** The signature of a window function. */
    interface WindowResolver {
        Expression resolve(Invocation invocation, Windowed window);
    }

    /** A function whose value does not follow from its arguments. The binder makes it a constant or a column of the plan. */
    record Contextual(List<String> names, String description, Source source) implements Definition {
        /** Where the value comes from. */
        public enum Source {
            RANDOM,
            GROUPING_SET,
            TODAY,
            NOW,
            UUID,
            DATABASE,
            USER
        }

        @Override
        public <T> T match(
                Function<Scalar, T> ofScalar,
                Function<Aggregate, T> ofAggregate,
                Function<Window, T> ofWindow,
                Function<Contextual, T> ofContextual,
                Function<Table, T> ofTable,
                Function<Unsupported, T> ofUnsupported) {
            return ofContextual.apply(this);
        }

        /** Whether the name alone, without parentheses, is a call. */
        public boolean isBare() {
            return source == Source.TODAY || source == Source.NOW || names.contains("current_user");
        }
    }

    /**
     * A function that Hive has and Tenon lacks. SHOW FUNCTIONS leaves it out.
     *
     * @param borrowable whether Hive's code for it runs without the rest of Hive
     */
    record Unsupported(String name, Kind kind, boolean borrowable) implements Definition {
        /** What it is in Hive. */
        public enum Kind {
            SCALAR,
            AGGREGATE,
            TABLE
        }

        @Override
        public <T> T match(
                Function<Scalar, T> ofScalar,
                Function<Aggregate, T> ofAggregate,
                Function<Window, T> ofWindow,
                Function<Contextual, T> ofContextual,
                Function<Table, T> ofTable,
                Function<Unsupported, T> ofUnsupported) {
            return ofUnsupported.apply(this);
        }

        @Override
        public List<String> names() {
            return List.of(name);
        }

        @Override
        public String description() {
            return "The " + kind.name().toLowerCase(Locale.ROOT) + " function " + name + " is not supported."
                    + (borrowable ? " To take it from Hive's jars, set tenon.hive.classpath or HIVE_HOME." : "");
        }
    }

    static Window of(WindowFunction function, String description, WindowResolver resolver) {
        return new Window(description, resolver, function);
    }

    static Aggregate of(AggregateFunction function, String description, GroupResolver resolver) {
        return new Aggregate(List.of(function.name()), description, resolver, function);
    }

    static Table of(TableFunction function, String description, TableResolver resolver) {
        return new Table(List.of(function.name()), description, resolver, function);
    }

    static Scalar of(String name, String description, Traits traits, Resolver resolver, Implementation implementation) {
        return of(new Routine(name, traits, implementation), description, resolver);
    }

    static Scalar of(Routine routine, String description, Resolver resolver) {
        return new Scalar(List.of(routine.name()), description, resolver, routine);
    }

    static Scalar shorthand(String name, String description, Resolver resolver) {
        return new Scalar(List.of(name), description, resolver, null);
    }
}
