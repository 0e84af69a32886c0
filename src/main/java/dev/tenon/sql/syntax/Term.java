package dev.tenon.sql.syntax;

import dev.tenon.expression.Literal;
import dev.tenon.sql.script.Position;
import dev.tenon.vector.Type;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** An expression as it is written: names are unresolved and nothing has a type but literals and casts. */
public sealed interface Term {
    Position position();

    <T> T accept(Visitor<T> visitor);

    /** A pass over terms. It has no defaults, so that none compiles until it has provided for a new kind. */
    interface Visitor<T> {
        T constant(Constant term);

        T identifier(Identifier term);

        T member(Member term);

        T apply(Apply term);

        T cast(Cast term);

        T distinct(Distinct term);

        T over(Over term);

        T interval(Interval term);

        T several(Several term);

        T scalar(Scalar term);

        T subquery(Subquery term);
    }

    record Constant(Position position, Literal value) implements Term {
        @Override
        public <T> T accept(Visitor<T> visitor) {
            return visitor.constant(this);
        }
    }

    record Identifier(Name name) implements Term {
        @Override
        public <T> T accept(Visitor<T> visitor) {
            return visitor.identifier(this);
        }

        @Override
        public Position position() {
            return name.position();
        }
    }

    /** {@code base.name}: a table's column or a struct's field. */
    record Member(Position position, Term base, Name name) implements Term {
        @Override
        public <T> T accept(Visitor<T> visitor) {
            return visitor.member(this);
        }
    }

    /** A function or an operator, under its name in {@link Functions}. */
    record Apply(Position position, String function, List<Term> arguments) implements Term {
        @Override
        public <T> T accept(Visitor<T> visitor) {
            return visitor.apply(this);
        }
    }

    record Cast(Position position, Term value, Type type) implements Term {
        @Override
        public <T> T accept(Visitor<T> visitor) {
            return visitor.cast(this);
        }
    }

    /** An aggregate function with DISTINCT before its arguments. */
    record Distinct(Apply call) implements Term {
        @Override
        public <T> T accept(Visitor<T> visitor) {
            return visitor.distinct(this);
        }

        @Override
        public Position position() {
            return call.position();
        }
    }

    /** A call with a window. {@code ignoresNulls} is absent where it says neither IGNORE NULLS nor RESPECT NULLS. */
    record Over(Apply call, boolean distinct, @Nullable Boolean ignoresNulls, WindowClause window) implements Term {
        @Override
        public <T> T accept(Visitor<T> visitor) {
            return visitor.over(this);
        }

        @Override
        public Position position() {
            return call.position();
        }
    }

    /** So many of each unit, as {@code add_interval} names them. */
    record Interval(Position position, Map<String, Term> amounts) implements Term {
        @Override
        public <T> T accept(Visitor<T> visitor) {
            return visitor.interval(this);
        }
    }

    /** Values in parentheses, which only a grouping set and the rows of an IN may have several of. */
    record Several(Position position, List<Term> terms) implements Term {
        @Override
        public <T> T accept(Visitor<T> visitor) {
            return visitor.several(this);
        }
    }

    /** A query that stands for its one value. */
    record Scalar(Position position, Select query) implements Term {
        @Override
        public <T> T accept(Visitor<T> visitor) {
            return visitor.scalar(this);
        }
    }

    /** {@code value comparison ANY (query)}, which with {@code =} is IN. Without a value it is {@code EXISTS (query)}. */
    record Subquery(Position position, @Nullable Term value, String comparison, Select query) implements Term {
        @Override
        public <T> T accept(Visitor<T> visitor) {
            return visitor.subquery(this);
        }
    }
}
