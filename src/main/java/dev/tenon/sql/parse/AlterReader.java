package dev.tenon.sql.parse;

import dev.tenon.catalog.Alteration;
import dev.tenon.sql.grammar.HiveQlBaseVisitor;
import dev.tenon.sql.grammar.HiveQlParser;
import dev.tenon.sql.syntax.Statement;
import dev.tenon.sql.syntax.TableName;
import dev.tenon.storage.format.BridgedFormat;
import dev.tenon.storage.format.FileFormat;
import dev.tenon.storage.format.FormatNames;
import dev.tenon.storage.format.Formats;
import dev.tenon.storage.table.Table;
import dev.tenon.vector.Field;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.antlr.v4.runtime.ParserRuleContext;
import org.jspecify.annotations.Nullable;

/** Reads what follows {@code ALTER TABLE name [PARTITION (...)]}. */
final class AlterReader extends HiveQlBaseVisitor<Statement> {
    private final Tokens tokens;
    private final TableName name;
    private final List<Statement.PartitionValue> partition;

    AlterReader(Tokens tokens, TableName name, List<Statement.PartitionValue> partition) {
        this.tokens = tokens;
        this.name = name;
        this.partition = partition;
    }

    static boolean cascades(HiveQlParser.@Nullable CascadeContext node) {
        return node != null && node.CASCADE() != null;
    }

    private Statement alter(Function<Table, Alteration> alteration) {
        return new Statement.Alter(name, partition, alteration);
    }

    private void requireNoPartition(ParserRuleContext node) {
        if (!partition.isEmpty()) {
            throw tokens.at(node).error("This is for a whole table. Leave out the PARTITION before it.");
        }
    }

    @Override
    public Statement visitRename(HiveQlParser.RenameContext node) {
        if (node.partition() != null) {
            return new Statement.RenamePartition(name, partition, tokens.partition(node.partition()));
        }
        requireNoPartition(node);
        return new Statement.Rename(name, tokens.tableName(node.tableName()));
    }

    @Override
    public Statement visitAddPartitions(HiveQlParser.AddPartitionsContext node) {
        requireNoPartition(node);
        return new Statement.AddPartitions(
                name,
                node.ifNotExists() != null,
                node.newPartition().stream()
                        .map(added -> new Statement.NewPartition(
                                tokens.partition(added.partition()),
                                added.location() == null
                                        ? null
                                        : tokens.path(added.location().string())))
                        .toList());
    }

    @Override
    public Statement visitDropPartitions(HiveQlParser.DropPartitionsContext node) {
        requireNoPartition(node);
        return new Statement.DropPartitions(
                name,
                node.partitionRange().stream()
                        .map(range -> range.partitionBound().stream()
                                .map(bound -> new Statement.PartitionBound(
                                        tokens.name(bound.identifier()),
                                        bound.operator
                                                .getText()
                                                .replace("==", "=")
                                                .replace("!=", "<>"),
                                        tokens.constant(bound.constant())))
                                .toList())
                        .toList(),
                node.PURGE() != null);
    }

    @Override
    public Statement visitRecoverPartitions(HiveQlParser.RecoverPartitionsContext node) {
        requireNoPartition(node);
        return new Statement.Repair(name, true, false);
    }

    private Field field(HiveQlParser.ColumnContext column) {
        return new Field(tokens.name(column.identifier()).text(), new TypeReader(tokens).read(column.type()));
    }

    @Override
    public Statement visitListColumns(HiveQlParser.ListColumnsContext node) {
        List<Field> listed = node.columns().column().stream().map(this::field).toList();
        return alter(table -> new Alteration.Columns(
                old -> node.ADD() == null
                        ? listed
                        : Stream.concat(old.stream(), listed.stream()).toList(),
                TableReader.comments(tokens, node.columns().column()),
                cascades(node.cascade())));
    }

    @Override
    public Statement visitChangeColumn(HiveQlParser.ChangeColumnContext node) {
        Field changed = field(node.column());
        UnaryOperator<List<Field>> change = old -> {
            List<Field> columns = new ArrayList<>(old);
            int place = old.indexOf(TableReader.find(tokens.name(node.old), old));
            columns.remove(place);
            if (node.after != null) {
                place = columns.indexOf(TableReader.find(tokens.name(node.after), columns)) + 1;
            }
            columns.add(node.FIRST() != null ? 0 : place, changed);
            return columns;
        };
        return alter(table -> new Alteration.Columns(
                change, TableReader.comments(tokens, List.of(node.column())), cascades(node.cascade())));
    }

    @Override
    public Statement visitSetProperties(HiveQlParser.SetPropertiesContext node) {
        if (node.TBLPROPERTIES() != null) {
            requireNoPartition(node);
        }
        return alter(table -> new Alteration.Properties(
                node.TBLPROPERTIES() == null, new FormatReader(tokens).properties(node.properties()), Set.of()));
    }

    @Override
    public Statement visitUnsetProperties(HiveQlParser.UnsetPropertiesContext node) {
        if (node.TBLPROPERTIES() != null) {
            requireNoPartition(node);
        }
        return alter(table -> new Alteration.Properties(
                node.TBLPROPERTIES() == null,
                Map.of(),
                node.string().stream().map(tokens::string).collect(Collectors.toSet())));
    }

    @Override
    public Statement visitSetSerDe(HiveQlParser.SetSerDeContext node) {
        return alter(table -> {
            FormatNames files = Formats.named(table.format()).names();
            return withSerDe(
                    files.inputFormat(),
                    Collections.min(files.outputFormats()),
                    node.string(),
                    new FormatReader(tokens).properties(node.properties()));
        });
    }

    @Override
    public Statement visitSetFormat(HiveQlParser.SetFormatContext node) {
        if (node.input != null) {
            return alter(
                    table -> withSerDe(tokens.string(node.input), tokens.string(node.string(1)), node.serDe, Map.of()));
        }
        String word = tokens.name(node.identifier()).text().toUpperCase(Locale.ROOT);
        FileFormat format = Formats.find(names -> names.words().contains(word))
                .orElseThrow(() -> tokens.at(node.identifier()).error(Formats.unsupported("FILEFORMAT " + word)));
        return alter(table -> new Alteration.Format(format.name(), null, Map.of()));
    }

    private Alteration withSerDe(
            String inputFormat, String outputFormat, HiveQlParser.StringContext node, Map<String, String> properties) {
        String serDe = tokens.string(node);
        FileFormat format = tokens.at(node).blame(() -> Formats.of(serDe, inputFormat, outputFormat));
        // Both classes are those of formats of Tenon's own, and of different ones.
        if (format instanceof BridgedFormat
                && isOwn(names -> names.serDes().contains(serDe))
                && isOwn(names -> names.inputFormat().equals(inputFormat))) {
            throw tokens.at(node).error(Formats.unsupported("The SerDe " + serDe + " over " + inputFormat));
        }
        return new Alteration.Format(
                format.name(), serDe.equals(format.names().serDes().get(0)) ? null : serDe, properties);
    }

    private static boolean isOwn(Predicate<FormatNames> wanted) {
        return Formats.find(wanted)
                .filter(format -> !(format instanceof BridgedFormat))
                .isPresent();
    }

    @Override
    public Statement visitSetLocation(HiveQlParser.SetLocationContext node) {
        return alter(
                table -> new Alteration.Location(tokens.path(node.location().string())));
    }
}
