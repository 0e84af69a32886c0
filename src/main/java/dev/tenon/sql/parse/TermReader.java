package dev.tenon.sql.parse;

import dev.tenon.expression.Call;
import dev.tenon.expression.Literal;
import dev.tenon.sql.grammar.HiveQlBaseVisitor;
import dev.tenon.sql.grammar.HiveQlParser;
import dev.tenon.sql.syntax.Name;
import dev.tenon.sql.syntax.Term;
import dev.tenon.vector.Type;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.Token;
import org.jspecify.annotations.Nullable;

/**
 * Turns the parse tree of an expression into a {@link Term}. It loops over chains of operators, so a term may be of any
 * depth; {@link TermBinder} sets the limit.
 */
final class TermReader extends HiveQlBaseVisitor<Term> {
    /** Hive's binary operators, from the loosest to the tightest. */
    private static final List<Set<String>> PRECEDENCE = List.of(
            Set.of("|"), Set.of("&"), Set.of("||"), Set.of("+", "-"), Set.of("*", "/", "%", "div"), Set.of("^"));

    private static final List<String> FIELDS =
            List.of("year", "quarter", "month", "week", "day", "dayofweek", "hour", "minute", "second");

    private static final List<String> FLOORS =
            List.of("year", "quarter", "month", "week", "day", "hour", "minute", "second");

    /** The types whose name, as that of a function, casts to them. */
    private static final Map<String, Type> CASTS = Map.ofEntries(
            Map.entry("boolean", Type.BOOLEAN),
            Map.entry("tinyint", Type.TINYINT),
            Map.entry("smallint", Type.SMALLINT),
            Map.entry("int", Type.INT),
            Map.entry("bigint", Type.BIGINT),
            Map.entry("float", Type.FLOAT),
            Map.entry("double", Type.DOUBLE),
            Map.entry("string", Type.STRING),
            Map.entry("binary", Type.BINARY),
            Map.entry("date", Type.DATE),
            Map.entry("timestamp", Type.TIMESTAMP));

    private final Tokens tokens;
    private final QueryReader queries;

    TermReader(Tokens tokens, QueryReader queries) {
        this.tokens = tokens;
        this.queries = queries;
    }

    Term read(HiveQlParser.ExpressionContext node) {
        List<Term> alternatives = new ArrayList<>();
        for (HiveQlParser.ConjunctionContext conjunction : node.conjunction()) {
            List<Term> terms = new ArrayList<>();
            for (HiveQlParser.NegationContext negation : conjunction.negation()) {
                terms.add(negation(negation));
            }
            alternatives.add(connect(Call.AND, terms));
        }
        return connect(Call.OR, alternatives);
    }

    private static Term connect(String connective, List<Term> terms) {
        return terms.size() == 1 ? terms.get(0) : new Term.Apply(terms.get(0).position(), connective, terms);
    }

    List<Term> list(HiveQlParser.@Nullable ExpressionsContext node) {
        List<Term> terms = new ArrayList<>();
        if (node != null) {
            node.expression().forEach(item -> terms.add(read(item)));
        }
        return terms;
    }

    private Term negation(HiveQlParser.NegationContext node) {
        Term term = value(node.value());
        for (HiveQlParser.TestContext test : node.test()) {
            Term result = test(term, test);
            boolean negated = test.getToken(HiveQlParser.NOT, 0) != null;
            term = negated ? apply(test.getStart(), Call.NOT, result) : result;
        }
        for (Token operator : reversed(node.operators)) {
            term = apply(operator, Call.NOT, term);
        }
        return term;
    }

    /** The test without its NOT. */
    private Term test(Term subject, HiveQlParser.TestContext node) {
        Token start = node.getStart();
        if (node instanceof HiveQlParser.ComparisonContext comparison) {
            return apply(start, lower(comparison.operator), subject, value(comparison.value()));
        }
        if (node instanceof HiveQlParser.LikeSeveralContext like) {
            List<Term> arguments = list(like.expressions());
            arguments.add(0, subject);
            return new Term.Apply(tokens.at(start), like.ALL() == null ? "likeany" : "likeall", arguments);
        }
        if (node instanceof HiveQlParser.QuantifiedContext quantified) {
            return quantified(subject, quantified);
        }
        if (node instanceof HiveQlParser.BetweenContext between) {
            return apply(start, "between", subject, value(between.value(0)), value(between.value(1)));
        }
        if (node instanceof HiveQlParser.InContext in) {
            if (in.query() != null) {
                return new Term.Subquery(tokens.at(start), subject, Call.EQUAL, queries.nested(in.query()));
            }
            List<Term> arguments = list(in.expressions());
            if (subject instanceof Term.Several row) {
                return connect(
                        Call.OR,
                        arguments.stream().map(other -> sameRow(row, other)).toList());
            }
            arguments.add(0, subject);
            return new Term.Apply(tokens.at(start), Call.IN, arguments);
        }
        HiveQlParser.IsContext is = (HiveQlParser.IsContext) node;
        return is.what != null
                ? apply(start, "is" + lower(is.what), subject)
                : apply(start, Call.NOT, apply(start, Call.NULL_SAFE_EQUAL, subject, value(is.value())));
    }

    /** A comparison holds for ALL rows unless its opposite holds for ANY. */
    private Term quantified(Term subject, HiveQlParser.QuantifiedContext node) {
        String opposite = switch (node.operator.getText()) {
            case "=", "==" -> "<>";
            case "<>", "!=" -> Call.EQUAL;
            case "<" -> ">=";
            case "<=" -> ">";
            case ">" -> "<=";
            default -> "<";
        };
        String own = node.operator.getText().replace("==", Call.EQUAL).replace("!=", "<>");
        boolean all = node.ALL() != null;
        Term any = new Term.Subquery(tokens.at(node), subject, all ? opposite : own, queries.nested(node.query()));
        return all ? apply(node.getStart(), Call.NOT, any) : any;
    }

    private static Term sameRow(Term.Several row, Term other) {
        int size = row.terms().size();
        if (!(other instanceof Term.Several values) || values.terms().size() != size) {
            throw other.position()
                    .error("The row before IN has " + size + " values. Write as many here, in parentheses.");
        }
        return connect(
                Call.AND,
                IntStream.range(0, size)
                        .<Term>mapToObj(index -> new Term.Apply(
                                other.position(),
                                Call.EQUAL,
                                List.of(row.terms().get(index), values.terms().get(index))))
                        .toList());
    }

    /** Operands wait on a stack until an operator comes that binds no tighter than the one before them. */
    private Term value(HiveQlParser.ValueContext node) {
        List<ParserRuleContext> operands = node.getRuleContexts(ParserRuleContext.class);
        Deque<Term> terms = new ArrayDeque<>();
        Deque<Token> waiting = new ArrayDeque<>();
        for (int index = 0; index < operands.size(); index++) {
            terms.push(visit(operands.get(index)));
            Token next = index < node.operators.size() ? node.operators.get(index) : null;
            while (!waiting.isEmpty() && (next == null || precedence(waiting.element()) >= precedence(next))) {
                Token operator = waiting.pop();
                Term right = terms.pop();
                terms.push(apply(operator, lower(operator), terms.pop(), right));
            }
            if (next != null) {
                waiting.push(next);
            }
        }
        return terms.pop();
    }

    private static int precedence(Token operator) {
        int level = 0;
        while (!PRECEDENCE.get(level).contains(lower(operator))) {
            level++;
        }
        return level;
    }

    @Override
    public Term visitOperand(HiveQlParser.OperandContext node) {
        Term term = visit(node.primary());
        for (HiveQlParser.AccessContext access : node.access()) {
            term = access.word() != null
                    ? new Term.Member(term.position(), term, tokens.name(access.word()))
                    : apply(access.getStart(), Call.ELEMENT, term, read(access.expression()));
        }
        for (Token operator : reversed(node.operators)) {
            String function = switch (operator.getText()) {
                case "-" -> "negative";
                case "+" -> "positive";
                default -> operator.getText();
            };
            term = apply(operator, function, term);
        }
        return term;
    }

    @Override
    public Term visitLiteralTerm(HiveQlParser.LiteralTermContext node) {
        Literal value = tokens.literal(node.literal());
        // Its text is read again once the local time zone is known.
        return value.type().equals(Type.INSTANT)
                ? new Term.Cast(
                        tokens.at(node),
                        new Term.Constant(
                                tokens.at(node),
                                new Literal(
                                        Type.STRING,
                                        tokens.string(node.literal().string()))),
                        Type.INSTANT)
                : new Term.Constant(tokens.at(node), value);
    }

    @Override
    public Term visitName(HiveQlParser.NameContext node) {
        return new Term.Identifier(tokens.name(node));
    }

    @Override
    public Term visitFunction(HiveQlParser.FunctionContext node) {
        String function = tokens.functionName(node.database, node.function).text();
        if (node.star != null && !function.equals("count")) {
            throw tokens.at(node.star).error("* as an argument is not supported. List the columns.");
        }
        if (function.equals("any") || function.equals("some")) {
            throw tokens.at(node).unsupported(function.toUpperCase(Locale.ROOT) + " with a list of values");
        }
        List<Term> arguments = list(node.expressions());
        if (node.FROM() != null && function.equals("trim") && arguments.size() == 1) {
            return apply(node.getStart(), function, read(node.expression()), arguments.get(0));
        }
        if (node.unit != null) {
            if (!function.equals("floor")
                    || !FLOORS.contains(tokens.name(node.unit).text())) {
                throw tokens.at(node.unit)
                        .error("TO belongs in floor(t TO unit), with one of " + String.join(", ", FLOORS) + ".");
            }
            return new Term.Apply(
                    tokens.at(node), "floor_" + tokens.name(node.unit).text(), arguments);
        }
        if (node.sortItem() != null) {
            arguments = withinGroup(function, arguments, node.sortItem());
        }
        if (node.FROM() != null) {
            return extract(function, arguments, node);
        }
        if (function.equals("json_read") && arguments.size() == 2) {
            arguments.set(1, nullOfType(arguments.get(1)));
        }
        if (CASTS.containsKey(function) && arguments.size() == 1 && node.DISTINCT() == null) {
            return new Term.Cast(tokens.at(node), arguments.get(0), CASTS.get(function));
        }
        if (function.equals("count") && arguments.isEmpty() && node.star == null) {
            throw tokens.at(node).error("count needs an argument. Write count(*) for the number of rows.");
        }
        Term.Apply call = new Term.Apply(tokens.at(node), function, arguments);
        if (node.window() != null || !node.nullTreatment().isEmpty()) {
            return new WindowReader(tokens, this).over(call, node);
        }
        return node.DISTINCT() == null ? call : new Term.Distinct(call);
    }

    private static Term nullOfType(Term name) {
        Optional<Type> type =
                name instanceof Term.Constant constant && constant.value().value() instanceof String text
                        ? Parser.type(text)
                        : Optional.empty();
        return new Term.Cast(
                name.position(),
                new Term.Constant(name.position(), Literal.NULL),
                type.orElseThrow(() -> name.position()
                        .error("This must be a type in quotes, such as 'struct<a:int,b:array<string>>'.")));
    }

    /** The value that is ordered, the fraction, and whether the order is descending. */
    private List<Term> withinGroup(String function, List<Term> arguments, HiveQlParser.SortItemContext order) {
        if (!Set.of("percentile_cont", "percentile_disc").contains(function) || arguments.size() != 1) {
            throw tokens.at(order)
                    .error("WITHIN GROUP is supported only after percentile_cont(p) and percentile_disc(p).");
        }
        return List.of(
                read(order.expression()),
                arguments.get(0),
                new Term.Constant(tokens.at(order), order.DESC() == null ? Literal.FALSE : Literal.TRUE));
    }

    @Override
    public Term visitTrim(HiveQlParser.TrimContext node) {
        if (!tokens.name(node.identifier()).text().equals("trim")) {
            throw tokens.at(node.side).error("BOTH, LEADING and TRAILING belong in trim.");
        }
        String function = node.BOTH() != null ? "trim" : node.LEADING() != null ? "ltrim" : "rtrim";
        return node.characters == null
                ? apply(node.getStart(), function, read(node.text))
                : apply(node.getStart(), function, read(node.text), read(node.characters));
    }

    private Term extract(String function, List<Term> arguments, HiveQlParser.FunctionContext node) {
        if (!function.equals("extract")) {
            throw tokens.at(node)
                    .error("FROM within " + function + " is not supported. Divide its arguments by commas.");
        }
        String field = arguments.size() == 1 && arguments.get(0) instanceof Term.Identifier name
                ? name.name().text()
                : "";
        if (!FIELDS.contains(field)) {
            throw tokens.at(node.expressions()).error("EXTRACT takes one of " + String.join(", ", FIELDS) + ".");
        }
        return new Term.Apply(
                tokens.at(node), field.equals("week") ? "weekofyear" : field, List.of(read(node.expression())));
    }

    @Override
    public Term visitInterval(HiveQlParser.IntervalContext node) {
        Term amount = node.constant() == null
                ? read(node.expression())
                : new Term.Constant(tokens.at(node), tokens.constant(node.constant()));
        return Intervals.of(
                tokens.at(node),
                amount,
                node.identifier().stream().map(tokens::name).toList());
    }

    @Override
    public Term visitBareInterval(HiveQlParser.BareIntervalContext node) {
        return Intervals.of(
                tokens.at(node),
                new Term.Constant(tokens.at(node), tokens.constant(node.constant())),
                node.units.stream()
                        .map(unit -> new Name(tokens.at(unit), lower(unit)))
                        .toList());
    }

    @Override
    public Term visitCast(HiveQlParser.CastContext node) {
        Term value = read(node.expression());
        Type type = new TypeReader(tokens).read(node.type());
        if (node.FORMAT() == null) {
            return new Term.Cast(tokens.at(node), value, type);
        }
        return apply(
                node.getStart(),
                "cast_format",
                value,
                new Term.Constant(tokens.at(node.string()), new Literal(Type.STRING, tokens.string(node.string()))),
                new Term.Constant(tokens.at(node), new Literal(type, null)));
    }

    @Override
    public Term visitCase(HiveQlParser.CaseContext node) {
        Term subject = node.subject == null ? null : read(node.subject);
        List<Term> arguments = new ArrayList<>();
        for (HiveQlParser.BranchContext branch : node.branch()) {
            Term when = read(branch.expression(0));
            arguments.add(subject == null ? when : apply(branch.getStart(), Call.EQUAL, subject, when));
            arguments.add(read(branch.expression(1)));
        }
        arguments.add(node.otherwise == null ? new Term.Constant(tokens.at(node), Literal.NULL) : read(node.otherwise));
        return new Term.Apply(tokens.at(node), Call.CASE, arguments);
    }

    @Override
    public Term visitExists(HiveQlParser.ExistsContext node) {
        return new Term.Subquery(tokens.at(node), null, Call.EQUAL, queries.nested(node.query()));
    }

    @Override
    public Term visitParenthesized(HiveQlParser.ParenthesizedContext node) {
        if (node.query() != null) {
            return new Term.Scalar(tokens.at(node), queries.nested(node.query()));
        }
        List<Term> terms = list(node.expressions());
        return terms.size() == 1 ? terms.get(0) : new Term.Several(tokens.at(node), terms);
    }

    private Term apply(Token token, String function, Term... arguments) {
        return new Term.Apply(tokens.at(token), function, List.of(arguments));
    }

    private static String lower(Token token) {
        return token.getText().toLowerCase(Locale.ROOT);
    }

    private static List<Token> reversed(List<Token> operators) {
        List<Token> reversed = new ArrayList<>(operators);
        Collections.reverse(reversed);
        return reversed;
    }
}
