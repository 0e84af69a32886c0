package dev.tenon.sql.parse;

import dev.tenon.plan.logical.Frame;
import dev.tenon.sql.grammar.HiveQlParser;
import dev.tenon.sql.syntax.Term;
import dev.tenon.sql.syntax.WindowClause;
import java.util.List;

/** Reads what follows OVER, and the WINDOW clause. */
record WindowReader(Tokens tokens, TermReader terms) {
    /** Far beyond any real distance, and small enough to add to any position. */
    private static final long MAX_DISTANCE = 1L << 60;

    List<WindowClause.Named> named(List<HiveQlParser.NamedWindowContext> nodes) {
        return nodes.stream()
                .map(node -> new WindowClause.Named(tokens.name(node.identifier()), window(node.window())))
                .toList();
    }

    Term over(Term.Apply call, HiveQlParser.FunctionContext node) {
        if (node.window() == null) {
            throw tokens.at(node.nullTreatment(0))
                    .error("IGNORE NULLS and RESPECT NULLS need a window. Add OVER (...).");
        }
        if (node.nullTreatment().size() > 1) {
            throw tokens.at(node.nullTreatment(1)).error("This call says twice how to treat NULL. Leave one out.");
        }
        return new Term.Over(
                call,
                node.DISTINCT() != null,
                node.nullTreatment().isEmpty() ? null : node.nullTreatment(0).IGNORE() != null,
                window(node.window()));
    }

    private WindowClause window(HiveQlParser.WindowContext node) {
        List<Term> keys = terms.list(node.cluster == null ? node.partitionKeys : node.cluster);
        List<Term> partition = keys.size() == 1 && keys.get(0) instanceof Term.Several several ? several.terms() : keys;
        return new WindowClause(
                tokens.at(node),
                node.identifier() == null ? null : tokens.name(node.identifier()),
                partition,
                new ClauseReader(tokens, terms).sortItems(node.sortItems()),
                node.frame() == null ? null : frame(node.frame()));
    }

    private Frame frame(HiveQlParser.FrameContext node) {
        long first = bound(node.frameBound(0));
        long last = node.BETWEEN() == null ? 0 : bound(node.frameBound(1));
        if (first > last || first == Frame.PARTITION_END || last == Frame.PARTITION_START) {
            throw tokens.at(node)
                    .error("This frame ends before it starts. Write BETWEEN the earlier bound AND the later one.");
        }
        boolean whole = first == Frame.PARTITION_START && last == Frame.PARTITION_END;
        return whole ? Frame.WHOLE : new Frame(node.ROWS() != null, first, last);
    }

    private long bound(HiveQlParser.FrameBoundContext node) {
        if (node.CURRENT() != null) {
            return 0;
        }
        if (node.UNBOUNDED() != null) {
            return node.PRECEDING() != null ? Frame.PARTITION_START : Frame.PARTITION_END;
        }
        long distance = tokens.integer(node.INTEGER().getSymbol(), "The bound of a frame", 0, MAX_DISTANCE);
        return node.PRECEDING() != null ? -distance : distance;
    }
}
