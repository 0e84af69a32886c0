package dev.tenon.sql.parse;

import static java.util.stream.Collectors.joining;

import dev.tenon.common.Settings;
import dev.tenon.expression.Literal;
import dev.tenon.function.Functions;
import dev.tenon.sql.grammar.HiveQlParser;
import dev.tenon.sql.grammar.HiveQlParser.LiteralContext;
import dev.tenon.sql.grammar.HiveQlParser.NamesContext;
import dev.tenon.sql.grammar.HiveQlParser.StringContext;
import dev.tenon.sql.grammar.HiveQlParser.TableNameContext;
import dev.tenon.sql.grammar.HiveQlParser.TuplesContext;
import dev.tenon.sql.script.Position;
import dev.tenon.sql.script.Substitution;
import dev.tenon.sql.syntax.Literals;
import dev.tenon.sql.syntax.Name;
import dev.tenon.sql.syntax.Statement;
import dev.tenon.sql.syntax.TableName;
import dev.tenon.sql.syntax.Tuple;
import dev.tenon.vector.Type;
import java.util.List;
import java.util.Locale;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.misc.Interval;
import org.jspecify.annotations.Nullable;

/** Reads the leaves of a parse tree: places, names and literals. The settings say what a statement may leave unsaid. */
record Tokens(Substitution source, Settings settings) {
    Position at(Token token) {
        return source.at(token.getStartIndex());
    }

    Position at(ParserRuleContext node) {
        return at(node.getStart());
    }

    /** As it is written, with the blanks between its tokens. */
    String text(ParserRuleContext node) {
        return node.getStart()
                .getInputStream()
                .getText(Interval.of(
                        node.getStart().getStartIndex(), node.getStop().getStopIndex()));
    }

    /** The identifier that a node ends in. */
    Name name(ParserRuleContext node) {
        String text = node.getStop().getText();
        String unquoted =
                text.startsWith("`") ? text.substring(1, text.length() - 1).replace("``", "`") : text;
        return new Name(at(node.getStop()), unquoted.toLowerCase(Locale.ROOT));
    }

    /** None where the list is absent. */
    List<Name> names(@Nullable NamesContext list) {
        return list == null
                ? List.of()
                : list.identifier().stream().map(this::name).toList();
    }

    /** With its database and a dot, if it has one. */
    Name functionName(HiveQlParser.@Nullable IdentifierContext database, ParserRuleContext function) {
        return database == null
                ? name(function)
                : new Name(
                        at(database),
                        name(database).text() + "." + name(function).text());
    }

    TableName tableName(TableNameContext node) {
        String table = name(node.table).text();
        if (node.database != null) {
            return new TableName(at(node), name(node.database).text(), table);
        }
        // Older versions of Hive print `database.table`.
        int dot = table.indexOf('.');
        return new TableName(at(node), dot < 0 ? null : table.substring(0, dot), table.substring(dot + 1));
    }

    /** None where the clause is absent. */
    List<Statement.PartitionValue> partition(HiveQlParser.@Nullable PartitionContext clause) {
        return clause == null
                ? List.of()
                : clause.partitionValue().stream()
                        .map(value -> new Statement.PartitionValue(
                                name(value.identifier()), value.constant() == null ? null : constant(value.constant())))
                        .toList();
    }

    String path(StringContext node) {
        String path = string(node);
        if (path.isBlank()) {
            throw at(node).error("This path is empty. Name a directory.");
        }
        return path;
    }

    /** As in Hive, strings that follow one another are one. */
    String string(StringContext node) {
        return node.STRING().stream()
                .map(part -> Literals.unquote(part.getText()))
                .collect(joining());
    }

    long integer(Token digits, String what, long least, long most) {
        Long value = Literals.parseLong(digits.getText());
        if (value != null && value >= least && value <= most) {
            return value;
        }
        throw at(digits).error(what + " must be from " + least + " to " + most + ".");
    }

    Literal literal(LiteralContext node) {
        if (node.NULL() != null) {
            return Literal.NULL;
        }
        if (node.TRUE() != null || node.FALSE() != null) {
            return node.TRUE() != null ? Literal.TRUE : Literal.FALSE;
        }
        if (node.string() == null) {
            return at(node).blame(() -> Literals.number(node.getText()));
        }
        Literal text = new Literal(Type.STRING, string(node.string()));
        return node.typeName == null ? text : at(node).blame(() -> Literals.typed(node.typeName.getText(), text));
    }

    List<Tuple> tuples(TuplesContext list) {
        return list.tuple().stream()
                .map(tuple -> new Tuple(
                        at(tuple), tuple.constant().stream().map(this::constant).toList()))
                .toList();
    }

    Literal constant(HiveQlParser.ConstantContext node) {
        return node.negative == null ? literal(node.literal()) : at(node).blame(() -> negate(literal(node.literal())));
    }

    private static Literal negate(Literal number) {
        return (Literal) Functions.call("negative", List.of(number), Settings.DEFAULTS);
    }
}
