package dev.tenon.sql.parse;

import static java.util.stream.Collectors.joining;

import dev.tenon.common.Spelling;
import dev.tenon.common.TenonException;
import dev.tenon.sql.grammar.HiveQlLexer;
import dev.tenon.sql.script.Position;
import dev.tenon.sql.script.Substitution;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.antlr.v4.runtime.NoViableAltException;
import org.antlr.v4.runtime.RecognitionException;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.misc.IntervalSet;

/** Says why the parser stopped: at HiveQL that Tenon does not support, which it names, or at a mistake. */
final class SyntaxErrors {
    private static final int MAX_EXPECTED = 8;
    private static final int MAX_TOKEN_LENGTH = 40;

    /** How statements that are not supported begin. */
    private static final Pattern STATEMENTS = Pattern.compile("(EXPLAIN (FORMATTED|CBO|AST"
            + "|VECTORIZATION|AUTHORIZATION|LOCKS)|DESC(RIBE)? FUNCTION EXTENDED"
            + "|(CREATE|DROP)( OR REPLACE| TEMPORARY)? (MATERIALIZED VIEW|INDEX|ROLE)"
            + "|SHOW (?!TABLES|VIEWS|DATABASES|SCHEMAS|PARTITIONS|TBLPROPERTIES|FUNCTIONS|CREATE TABLE)\\w+"
            + "|(ADD|ALTER(?! TABLE| VIEW)|DELETE|LIST|LOCK|MERGE|UNLOCK) \\w+"
            + "|UPDATE|IMPORT|EXPORT|GRANT|REVOKE|START|COMMIT|ROLLBACK|QUIT|EXIT) ");

    /** Likewise, what may follow the name of a table in ALTER. */
    private static final Pattern ALTERATIONS =
            Pattern.compile("(?s)ALTER .*@ (?:(?:ADD|DROP|SET|NOT) )?(CONCATENATE|COMPACT|EXCHANGE|TOUCH"
                    + "|(?:UN)?ARCHIVE|CLUSTERED|SORTED|SKEWED|CONSTRAINT|UPDATE|OWNER|CONVERT|EXECUTE|AS) .*");

    /** Clauses that are not supported, as they look around the place where the parser stopped, which is marked @. */
    private enum Clause {
        LATERAL_QUERY("LATERAL @ \\(", "A LATERAL subquery"),
        SAMPLE("@ TABLESAMPLE", "TABLESAMPLE anywhere but between a table's name and its alias"),
        RIGHT_SEMI("RIGHT @ (SEMI|ANTI)", "A RIGHT SEMI or RIGHT ANTI join"),
        TRANSFORM("\\) @ USING '", "TRANSFORM"),
        QUANTIFIER("[=<>] ALL \\( @", "ALL with a list of values"),
        RECURSIVE("WITH RECURSIVE @", "WITH RECURSIVE"),

        TABLE_STAR("\\( \\w+ \\. @ \\* \\)", "table.* as an argument"),
        LIST_BUCKETING("AS DIRECTORIES @", "STORED AS DIRECTORIES"),

        STORED_BY("STORED @ BY", "STORED BY"),
        CONSTRAINT(
                "(PRIMARY|FOREIGN) KEY \\( @|@ (PRIMARY KEY|DEFAULT|CHECK|UNIQUE)|CONSTRAINT \\w+ @", "A constraint");

        private final String pattern;
        private final String feature;

        Clause(String pattern, String feature) {
            this.pattern = pattern;
            this.feature = feature;
        }
    }

    private SyntaxErrors() {}

    static TenonException explain(RecognitionException failure, List<Token> tokens, Substitution source) {
        Token found = failure.getOffendingToken();
        int index = found.getTokenIndex();
        Matcher statement = STATEMENTS.matcher(words(tokens, 0, 6));
        if (statement.lookingAt()) {
            String name = statement.group(1);
            return source.at(tokens.get(0).getStartIndex()).error(name + " is not supported." + remedy(name));
        }
        Position position = source.at(found.getStartIndex());
        String context = words(tokens, 0, 1) + words(tokens, Math.max(1, index - 8), index) + "@ "
                + words(tokens, index, index + 6);
        Matcher alteration = ALTERATIONS.matcher(context);
        if (alteration.matches()) {
            return position.unsupported(words(tokens, 0, 2) + "... " + alteration.group(1));
        }
        for (Clause clause : Clause.values()) {
            if (Pattern.compile("(?:" + clause.pattern + ")(?!\\w)")
                    .matcher(context)
                    .find()) {
                return position.unsupported(clause.feature);
            }
        }
        return position.error("Syntax error at " + describe(found) + "." + advice(failure));
    }

    /** For the statements that scripts from Hive often have. */
    private static String remedy(String statement) {
        return switch (statement) {
            case "UPDATE", "DELETE FROM", "MERGE INTO" ->
                " Leave it to Hive, or write the rows anew with INSERT OVERWRITE.";
            case "QUIT", "EXIT" -> " Leave it out.";
            default -> "";
        };
    }

    /** The tokens in a range, each followed by a blank. A string is just its quote, so that its text matches nothing. */
    private static String words(List<Token> tokens, int first, int end) {
        return tokens.subList(Math.min(first, Math.min(end, tokens.size())), Math.min(end, tokens.size())).stream()
                .map(token -> token.getType() == HiveQlLexer.STRING ? "'" : token.getText())
                .map(word -> word.toUpperCase(Locale.ROOT) + " ")
                .collect(joining());
    }

    private static String describe(Token token) {
        if (token.getType() == Token.EOF) {
            return "the end of the statement";
        }
        String text = token.getText();
        int first = text.codePointAt(0);
        if (token.getType() == HiveQlLexer.STRAY && (first > '~' || first < ' ')) {
            return String.format(Locale.ROOT, "the character U+%04X (%s)", first, Character.getName(first));
        }
        return Spelling.shortened(text, MAX_TOKEN_LENGTH);
    }

    private static String advice(RecognitionException failure) {
        Token found = failure.getOffendingToken();
        if (found.getType() == HiveQlLexer.STRAY) {
            return " Outside quotes and backticks it has no meaning.";
        }
        // What was expected is known only at the token where the parser began to choose.
        if (failure instanceof NoViableAltException choice && !found.equals(choice.getStartToken())) {
            return "";
        }
        IntervalSet expected = failure.getExpectedTokens();
        if (expected.contains(HiveQlLexer.IDENTIFIER)) {
            String wanted = expected.contains(HiveQlLexer.CASE) ? " Expected an expression." : " Expected a name.";
            return found.getText().matches("[A-Za-z]+")
                    ? wanted + " If this reserved word is a name, write `" + found.getText() + "`."
                    : wanted;
        }
        if (expected.contains(HiveQlLexer.EXPLAIN)) {
            return " Expected a statement, such as SELECT, INSERT, CREATE or SET.";
        }
        if (expected.contains(Token.EOF)) {
            return " Look for a missing comma, keyword or semicolon before it.";
        }
        return expected.size() > MAX_EXPECTED
                ? ""
                : expected.toList().stream().map(SyntaxErrors::tokenName).collect(joining(" or ", " Expected ", "."));
    }

    private static String tokenName(int type) {
        return switch (type) {
            case HiveQlLexer.STRING -> "a string in quotes";
            case HiveQlLexer.INTEGER -> "a whole number";
            case HiveQlLexer.NUMBER -> "a number";
            default -> HiveQlLexer.VOCABULARY.getDisplayName(type);
        };
    }
}
