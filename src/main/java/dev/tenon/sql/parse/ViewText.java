package dev.tenon.sql.parse;

import static java.util.stream.Collectors.joining;

import dev.tenon.catalog.QualifiedName;
import dev.tenon.common.TenonException;
import dev.tenon.sql.grammar.HiveQlParser;
import dev.tenon.sql.syntax.TableName;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.antlr.v4.runtime.ParserRuleContext;

/** Rewrites a view's query so that it means the same to any later reader: with the databases of its tables and functions, and its columns listed. */
record ViewText(Tokens tokens, String database, Consumer<QualifiedName> tables, Predicate<String> isPermanent) {
    /** Without {@code names} of its own, the view's columns have those that are {@code given} by its query. */
    String of(HiveQlParser.QueryContext query, String alias, List<String> given, List<String> names) {
        NavigableMap<Integer, String> insertions = new TreeMap<>();
        boolean hasStar = qualify(query, Set.of(), insertions);
        if (hasStar || !names.isEmpty()) {
            if (Set.copyOf(given).size() < given.size()) {
                throw TenonException.usage("Two columns of this view's query have one name. Give one an alias.");
            }
            String list = IntStream.range(0, given.size())
                    .mapToObj(index -> TableText.quote(given.get(index))
                            + (names.isEmpty() ? "" : " AS " + TableText.quote(names.get(index))))
                    .collect(joining(", "));
            nameItems(query, given, insertions);
            // Hive takes no WITH in a subquery.
            insertions.put(query.body(0).getStart().getStartIndex(), "SELECT " + list + " FROM (");
            insertions.merge(query.getStop().getStopIndex() + 1, ") " + TableText.quote(alias), String::concat);
        }
        StringBuilder text = new StringBuilder(tokens.source().text());
        insertions
                .descendingMap()
                .forEach((codePoint, words) -> text.insert(text.offsetByCodePoints(0, codePoint), words));
        return text.toString();
    }

    /** After a star, Hive makes up other names than Tenon for the items that have none. */
    private static void nameItems(
            HiveQlParser.QueryContext query, List<String> given, Map<Integer, String> insertions) {
        if (query.body(0) instanceof HiveQlParser.BlockContext block) {
            List<HiveQlParser.ItemContext> items = block.select().item();
            for (int back = 1;
                    back < items.size() && items.get(items.size() - back).expression() != null;
                    back++) {
                HiveQlParser.ItemContext item = items.get(items.size() - back);
                String name = given.get(given.size() - back);
                if (item.getChildCount() == 1 && name.matches("_c\\d+")) {
                    insertions.put(item.getStop().getStopIndex() + 1, " AS " + TableText.quote(name));
                }
            }
        }
    }

    private void qualify(HiveQlParser.IdentifierContext function, Map<Integer, String> insertions) {
        if (isPermanent.test(tokens.name(function).text())) {
            insertions.put(function.getStart().getStartIndex(), TableText.quote(database) + ".");
        }
    }

    /** Returns whether there is a star among the items. {@code named} is what a WITH has defined. */
    private boolean qualify(ParserRuleContext node, Set<String> named, Map<Integer, String> insertions) {
        Set<String> visible = named;
        if (node instanceof HiveQlParser.QueryContext query) {
            visible = new HashSet<>(named);
            for (HiveQlParser.WithContext with : query.with()) {
                for (HiveQlParser.NamedQueryContext definition : with.namedQuery()) {
                    visible.add(tokens.name(definition.identifier()).text());
                }
            }
        } else if (node instanceof HiveQlParser.NamedQueryContext definition) {
            visible = new HashSet<>(named);
            visible.remove(tokens.name(definition.identifier()).text());
        } else if (node instanceof HiveQlParser.FunctionContext call && call.database == null) {
            qualify(call.function, insertions);
        } else if (node instanceof HiveQlParser.LateralViewContext call && call.database == null) {
            qualify(call.function, insertions);
        } else if (node instanceof HiveQlParser.TableNameContext table) {
            TableName name = tokens.tableName(table);
            if (name.database() != null || !named.contains(name.table())) {
                tables.accept(new QualifiedName(Objects.requireNonNullElse(name.database(), database), name.table()));
                insertions.put(
                        table.getStart().getStartIndex(),
                        name.database() == null ? TableText.quote(database) + "." : "");
            }
        }
        boolean hasStar = node instanceof HiveQlParser.ItemContext item && item.expression() == null;
        for (ParserRuleContext child : node.getRuleContexts(ParserRuleContext.class)) {
            hasStar |= qualify(child, visible, insertions);
        }
        return hasStar;
    }
}
