package dev.tenon.sql.parse;

import static java.util.Objects.requireNonNull;

import dev.tenon.catalog.PermanentFunction;
import dev.tenon.catalog.QualifiedName;
import dev.tenon.catalog.View;
import dev.tenon.common.Settings;
import dev.tenon.common.TenonException;
import dev.tenon.sql.grammar.HiveQlLexer;
import dev.tenon.sql.grammar.HiveQlParser;
import dev.tenon.sql.script.Limits;
import dev.tenon.sql.script.Position;
import dev.tenon.sql.script.RawStatement;
import dev.tenon.sql.script.Script;
import dev.tenon.sql.script.Substitution;
import dev.tenon.sql.script.Variables;
import dev.tenon.sql.syntax.Name;
import dev.tenon.sql.syntax.Select;
import dev.tenon.sql.syntax.Statement;
import dev.tenon.vector.Type;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.antlr.v4.runtime.BailErrorStrategy;
import org.antlr.v4.runtime.CharStreams;
import org.antlr.v4.runtime.CommonTokenStream;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.RecognitionException;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.atn.PredictionMode;
import org.antlr.v4.runtime.misc.ParseCancellationException;
import org.jspecify.annotations.Nullable;

/** Parses one statement. */
public final class Parser {
    private static final Pattern COMMAND = Pattern.compile("(?is)\\s*(set|reset|source|dfs)(?:\\s(.*))?");

    private static final Pattern RESOURCES = Pattern.compile(
            "(?is)\\s*(?:(add|delete|list)\\s+(jar|file|archive)s?(?:\\s(.*))?|reload(?:\\s+functions?)?\\s*)");
    private static final Pattern NEXT_STATEMENT =
            Pattern.compile("(?i)\n[ \t]*(set|select|insert|create|with|use|drop|explain)\\s");

    private static final Pattern WORD = Pattern.compile("(?:'[^']*+'|\"[^\"]*+\"|\\S)++");

    private Parser() {}

    /** Replaces the variables, then parses. */
    public static Statement parse(RawStatement raw, Variables variables) {
        return raw.position().blame(() -> {
            Substitution source = new Substitution(raw, variables);
            Matcher resources = RESOURCES.matcher(source.text());
            if (resources.matches()) {
                return resources.group(1) == null ? new Statement.Reload() : resources(resources);
            }
            Matcher command = COMMAND.matcher(source.text());
            if (!command.matches()) {
                return new StatementReader(new Tokens(source, new Settings(variables.hiveconf())))
                        .visit(tree(source).statement());
            }
            String rest = Objects.requireNonNullElse(command.group(2), "").strip();
            return switch (command.group(1).toLowerCase(Locale.ROOT)) {
                case "set" -> set(rest);
                case "reset" -> new Statement.Reset(rest.isEmpty() ? List.of() : List.of(rest.split("\\s+", -1)));
                case "dfs" -> new Statement.FileCommand(words(rest, "dfs -ls /data"));
                default -> new Statement.Source(String.join(" ", words(rest, "source tables.hql")));
            };
        });
    }

    private static Statement resources(Matcher command) {
        PermanentFunction.Kind kind =
                PermanentFunction.Kind.valueOf(command.group(2).toUpperCase(Locale.ROOT));
        String rest = Objects.requireNonNullElse(command.group(3), "").strip();
        if (NEXT_STATEMENT.matcher(rest).find()) {
            throw TenonException.usage("This command runs into the next statement. End it with ;.");
        }
        String example = "ADD JAR /opt/functions.jar";
        return switch (command.group(1).toLowerCase(Locale.ROOT)) {
            case "add" -> new Statement.AddResources(kind, words(rest, example));
            case "delete" -> new Statement.DeleteResources(kind, rest.isEmpty() ? List.of() : words(rest, example));
            default -> new Statement.ListResources(kind);
        };
    }

    /** As a shell cuts them: quotes hold blanks together, and go. */
    private static List<String> words(String text, String example) {
        if (text.isEmpty()) {
            throw TenonException.usage("This command needs more, as in: " + example + ".");
        }
        return WORD.matcher(text)
                .results()
                .map(word -> word.group().replaceAll("'([^']*)'|\"([^\"]*)\"", "$1$2"))
                .toList();
    }

    /**
     * The query of a view, as Hive keeps it.
     *
     * @param given the names that the query gives its columns
     * @param isPermanent whether a function's name is that of one in the view's database
     * @param tables hears of each table and view that the query names
     */
    public static String expand(
            QualifiedName name,
            View view,
            List<String> given,
            Predicate<String> isPermanent,
            Consumer<QualifiedName> tables) {
        Substitution source =
                Substitution.none(Script.split("The view " + name, view.query()).get(0));
        return new ViewText(new Tokens(source, Settings.DEFAULTS), view.database(), tables, isPermanent)
                .of(((HiveQlParser.RunContext) tree(source).statement()).query(), name.name(), given, view.columns());
    }

    /** Parses a view that a catalog has kept as text. Its errors point into that text. */
    public static Select.Named parse(QualifiedName name, View view) {
        List<RawStatement> statements = Script.split("The view " + name, view.query());
        if (statements.size() == 1) {
            Substitution source = Substitution.none(statements.get(0));
            if (tree(source).statement() instanceof HiveQlParser.RunContext run
                    && run.explain() == null
                    && run.nextInsert().isEmpty()) {
                Position start = statements.get(0).position();
                return new Select.Named(
                        new Name(start, name.name()),
                        view.columns().stream()
                                .map(column -> new Name(start, column))
                                .toList(),
                        new QueryReader(new Tokens(source, Settings.DEFAULTS)).nested(run.query()));
            }
        }
        throw TenonException.usage("The text of the view " + name + " is not one query. Define the view again.");
    }

    /** A type that is spelled in a string, as Hive's functions take it. Empty if the text is none. */
    static Optional<Type> type(String text) {
        try {
            List<RawStatement> statements = Script.split("A type", "CREATE TABLE t (c " + text + ")");
            Substitution source = Substitution.none(statements.get(0));
            return statements.size() == 1
                            && tree(source).statement() instanceof HiveQlParser.CreateTableContext table
                            && table.stored.column().size() == 1
                    ? Optional.of(new TypeReader(new Tokens(source, Settings.DEFAULTS))
                            .read(table.stored.column(0).type()))
                    : Optional.empty();
        } catch (TenonException malformed) {
            return Optional.empty();
        }
    }

    private static Statement set(String assignment) {
        if (assignment.isEmpty() || assignment.equals("-v")) {
            return assignment.isEmpty() ? new Statement.ShowSettings() : new Statement.DescribeSettings();
        }
        int equals = assignment.indexOf('=');
        String name = equals < 0 ? assignment : assignment.substring(0, equals).strip();
        String key = name.substring(name.indexOf(':') + 1);
        if (!key.matches("\\S+")) {
            throw TenonException.usage("Write SET name=value, or SET name to see a value.");
        }
        if (equals < 0) {
            return new Statement.ShowSetting(name.equals(key) ? Variables.HIVECONF + name : name);
        }
        String value = assignment.substring(equals + 1).strip();
        if (NEXT_STATEMENT.matcher(value).find()) {
            throw TenonException.usage("The value of " + name + " runs into the next statement. End it with ;.");
        }
        if (name.startsWith(Variables.HIVEVAR)) {
            return new Statement.SetVariable(key, value);
        }
        if (!name.equals(key) && !name.startsWith(Variables.HIVECONF)) {
            throw TenonException.usage("Setting " + name + " is not supported. Use SET hivevar:" + key + "=VALUE.");
        }
        return new Statement.SetSetting(key, value);
    }

    /** The grammar needs no context to make its choices, so the cheap SLL prediction is all that it takes. */
    private static HiveQlParser.SingleContext tree(Substitution source) {
        CommonTokenStream tokens = new CommonTokenStream(new HiveQlLexer(CharStreams.fromString(source.text())));
        if (isTooLong(tokens)) {
            throw TenonException.usage(
                    Limits.passed("This statement", Limits.TOKENS, "token", "Put long lists of values in a table."));
        }
        refuseDeepParentheses(tokens, source);
        HiveQlParser parser = new ShallowParser(tokens, source);
        parser.removeErrorListeners();
        parser.setErrorHandler(new BailErrorStrategy());
        parser.getInterpreter().setPredictionMode(PredictionMode.SLL);
        try {
            return parser.single();
        } catch (ParseCancellationException stopped) {
            throw SyntaxErrors.explain(
                    (RecognitionException) requireNonNull(stopped.getCause()), tokens.getTokens(), source);
        }
    }

    private static boolean isTooLong(CommonTokenStream tokens) {
        while (tokens.LA(1) != Token.EOF && tokens.index() < Limits.TOKENS) {
            tokens.consume();
        }
        boolean more = tokens.LA(1) != Token.EOF;
        tokens.seek(0);
        return more;
    }

    /** The parser looks through a run of parentheses, to tell a query from a value, before it enters any of them. */
    private static void refuseDeepParentheses(CommonTokenStream tokens, Substitution source) {
        int run = 0;
        for (Token token : tokens.getTokens()) {
            run = token.getText().equals("(") ? run + 1 : 0;
            if (run > Limits.NESTING) {
                throw tooDeep(token, source);
            }
        }
    }

    private static TenonException tooDeep(Token token, Substitution source) {
        return source.at(token.getStartIndex())
                .error(Limits.passed("The nesting here", Limits.NESTING, "level", "Name some parts with WITH."));
    }

    /** Counts the rules through which all of the grammar's recursion passes. */
    private static final class ShallowParser extends HiveQlParser {
        private final Substitution source;
        private int depth;

        ShallowParser(CommonTokenStream tokens, Substitution source) {
            super(tokens);
            this.source = source;
        }

        @Override
        public void enterRule(ParserRuleContext rule, int state, int ruleIndex) {
            depth += levels(ruleIndex, rule.getParent());
            if (depth > Limits.NESTING) {
                throw tooDeep(getCurrentToken(), source);
            }
            super.enterRule(rule, state, ruleIndex);
        }

        @Override
        public void exitRule() {
            depth -= levels(getContext().getRuleIndex(), getContext().getParent());
            super.exitRule();
        }

        private static int levels(int rule, @Nullable ParserRuleContext parent) {
            return (rule == RULE_query && parent instanceof EnclosedContext)
                            || rule == RULE_expression
                            || rule == RULE_relation
                            || rule == RULE_type
                            || rule == RULE_namedQuery
                    ? 1
                    : 0;
        }
    }
}
