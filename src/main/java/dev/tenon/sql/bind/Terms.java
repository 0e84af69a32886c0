package dev.tenon.sql.bind;

import dev.tenon.sql.bind.function.FunctionScope;
import dev.tenon.sql.syntax.Term;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Looks into terms before they are bound. */
final class Terms {
    private static final Term.Visitor<Shape> SHAPES = new Shapes();

    private Terms() {}

    /** Whether two terms are written alike, wherever they stand. No two subqueries are. */
    static boolean alike(Term one, Term other) {
        Shape shape = one.accept(SHAPES);
        Shape otherShape = other.accept(SHAPES);
        if (one.getClass() != other.getClass() || !shape.label().equals(otherShape.label())) {
            return false;
        }
        List<Term> parts = shape.parts();
        List<Term> otherParts = otherShape.parts();
        return parts.size() == otherParts.size()
                && IntStream.range(0, parts.size()).allMatch(index -> alike(parts.get(index), otherParts.get(index)));
    }

    /** Whether a term calls an aggregate function outside its subqueries. It may be too deep for recursion. */
    static boolean aggregates(Term term, FunctionScope functions) {
        Deque<Term> waiting = new ArrayDeque<>(List.of(term));
        while (!waiting.isEmpty()) {
            Term next = waiting.pop();
            if (next instanceof Term.Apply apply
                    && apply.position().blame(() -> functions.isAggregate(apply.function()))) {
                return true;
            }
            waiting.addAll(next.accept(SHAPES).parts());
        }
        return false;
    }

    /** A term's parts outside its subqueries, and what else sets it apart from others of its kind. */
    private record Shape(Object label, List<Term> parts) {}

    private static final class Shapes implements Term.Visitor<Shape> {
        @Override
        public Shape constant(Term.Constant term) {
            return new Shape(term.value(), List.of());
        }

        @Override
        public Shape identifier(Term.Identifier term) {
            return new Shape(term.name().text(), List.of());
        }

        @Override
        public Shape member(Term.Member term) {
            return new Shape(term.name().text(), List.of(term.base()));
        }

        @Override
        public Shape apply(Term.Apply term) {
            return new Shape(term.function(), term.arguments());
        }

        @Override
        public Shape cast(Term.Cast term) {
            return new Shape(term.type(), List.of(term.value()));
        }

        @Override
        public Shape distinct(Term.Distinct term) {
            return new Shape(term.position(), List.of(term.call()));
        }

        @Override
        public Shape over(Term.Over term) {
            return new Shape(
                    term.position(),
                    Stream.concat(term.call().arguments().stream(), term.window().keys().stream())
                            .toList());
        }

        @Override
        public Shape interval(Term.Interval term) {
            return new Shape(term.amounts().keySet(), List.copyOf(term.amounts().values()));
        }

        @Override
        public Shape several(Term.Several term) {
            return new Shape(term.position(), term.terms());
        }

        @Override
        public Shape scalar(Term.Scalar term) {
            return new Shape(term.position(), List.of());
        }

        @Override
        public Shape subquery(Term.Subquery term) {
            return new Shape(term.position(), term.value() == null ? List.of() : List.of(term.value()));
        }
    }
}
