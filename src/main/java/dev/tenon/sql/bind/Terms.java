package dev.tenon.sql.bind;

import dev.tenon.sql.syntax.Term;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.stream.IntStream;

/** Looks into terms before they are bound. */
final class Terms {
    private Terms() {}

    /** Whether two terms are written alike, wherever they stand. No two subqueries are. */
    static boolean alike(Term one, Term other) {
        if (one.getClass() != other.getClass() || !label(one).equals(label(other))) {
            return false;
        }
        List<Term> parts = parts(one);
        List<Term> otherParts = parts(other);
        return parts.size() == otherParts.size()
                && IntStream.range(0, parts.size()).allMatch(index -> alike(parts.get(index), otherParts.get(index)));
    }

    /** Whether a term calls an aggregate function outside its subqueries. It may be too deep for recursion. */
    static boolean aggregates(Term term) {
        Deque<Term> waiting = new ArrayDeque<>(List.of(term));
        while (!waiting.isEmpty()) {
            Term next = waiting.pop();
            if (next instanceof Term.Apply apply && Aggregates.FUNCTIONS.contains(apply.function())) {
                return true;
            }
            waiting.addAll(parts(next));
        }
        return false;
    }

    /** What sets a term apart from others of its kind, besides its parts. */
    private static Object label(Term term) {
        if (term instanceof Term.Constant constant) {
            return constant.value();
        }
        if (term instanceof Term.Identifier identifier) {
            return identifier.name().text();
        }
        if (term instanceof Term.Member member) {
            return member.name().text();
        }
        if (term instanceof Term.Apply apply) {
            return apply.function();
        }
        if (term instanceof Term.Cast cast) {
            return cast.type();
        }
        return term instanceof Term.Interval interval ? interval.amounts().keySet() : term.position();
    }

    private static List<Term> parts(Term term) {
        if (term instanceof Term.Member member) {
            return List.of(member.base());
        }
        if (term instanceof Term.Apply apply) {
            return apply.arguments();
        }
        if (term instanceof Term.Cast cast) {
            return List.of(cast.value());
        }
        if (term instanceof Term.Distinct distinct) {
            return List.of(distinct.call());
        }
        if (term instanceof Term.Interval interval) {
            return List.copyOf(interval.amounts().values());
        }
        return term instanceof Term.Subquery test && test.value() != null ? List.of(test.value()) : List.of();
    }
}
