package dev.tenon.sql.parse;

import dev.tenon.sql.grammar.HiveQlBaseVisitor;
import dev.tenon.sql.grammar.HiveQlParser;
import dev.tenon.sql.syntax.Name;
import dev.tenon.sql.syntax.Select;
import dev.tenon.sql.syntax.Statement;
import dev.tenon.sql.syntax.TableName;
import dev.tenon.storage.table.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns the parse tree of a statement into a {@link Statement}. */
final class StatementReader extends HiveQlBaseVisitor<Statement> {
    private final Tokens tokens;

    StatementReader(Tokens tokens) {
        this.tokens = tokens;
    }

    @Override
    public Statement visitRun(HiveQlParser.RunContext node) {
        QueryReader reader = new QueryReader(tokens);
        Select query = reader.outermost(node.query());
        HiveQlParser.InsertContext insert = reader.insertOf(node.query());
        List<Statement.Execution> executions =
                new ArrayList<>(List.of(insert == null ? new Statement.Fetch(query) : insert(insert, query)));
        for (HiveQlParser.NextInsertContext next : node.nextInsert()) {
            if (insert == null || node.query().insert() != null) {
                throw tokens.at(next)
                        .error(
                                "A semicolon is missing before this INSERT, or the statement must begin with the FROM that its INSERTs share.");
            }
            executions.add(insert(next.insert(), reader.next(next, query)));
        }
        Statement statement = executions.size() == 1 ? executions.get(0) : new Statement.MultiInsert(executions);
        return explained(node.explain(), statement);
    }

    private static Statement explained(HiveQlParser.@Nullable ExplainContext node, Statement statement) {
        if (node == null) {
            return statement;
        }
        return new Statement.Explain(
                node.getChildCount() == 1
                        ? Statement.Explain.Kind.PLAIN
                        : Statement.Explain.Kind.valueOf(
                                node.getStop().getText().toUpperCase(Locale.ROOT)),
                statement);
    }

    @Override
    public Statement visitCreateView(HiveQlParser.CreateViewContext node) {
        TableName name = tokens.tableName(node.tableName());
        return new Statement.CreateView(
                name,
                node.REPLACE() != null,
                node.ifNotExists() != null,
                new Select.Named(
                        new Name(name.position(), name.table()),
                        node.viewColumn().stream()
                                .map(column -> tokens.name(column.identifier()))
                                .toList(),
                        new QueryReader(tokens).nested(node.query())),
                tokens.text(node.query()));
    }

    @Override
    public Statement visitDropView(HiveQlParser.DropViewContext node) {
        return new Statement.DropView(tokens.tableName(node.tableName()));
    }

    @Override
    public Statement visitAnalyze(HiveQlParser.AnalyzeContext node) {
        return new Statement.Analyze(
                tokens.tableName(node.tableName()),
                node.NOSCAN() == null,
                node.identifier().stream().map(tokens::name).toList());
    }

    @Override
    public Statement visitShowFunctions(HiveQlParser.ShowFunctionsContext node) {
        return new Statement.ShowFunctions(node.string() == null ? "*" : tokens.string(node.string()));
    }

    @Override
    public Statement visitDescribeFunction(HiveQlParser.DescribeFunctionContext node) {
        return new Statement.DescribeFunction(tokens.name(node.word()));
    }

    private Statement.Execution insert(HiveQlParser.InsertContext node, Select query) {
        if (node instanceof HiveQlParser.IntoDirectoryContext directory) {
            return new Statement.InsertDirectory(
                    tokens.at(directory.string()),
                    path(directory.string()),
                    directory.LOCAL() != null,
                    new FormatReader(tokens).read(directory.rowFormat(), directory.fileFormat()),
                    query);
        }
        HiveQlParser.IntoTableContext table = (HiveQlParser.IntoTableContext) node;
        List<Statement.PartitionValue> partition = table.partition() == null
                ? List.of()
                : table.partition().partitionValue().stream()
                        .map(value -> new Statement.PartitionValue(
                                tokens.name(value.identifier()),
                                value.constant() == null ? null : tokens.constant(value.constant())))
                        .toList();
        return new Statement.InsertTable(
                tokens.tableName(table.tableName()),
                table.INTO() != null,
                partition,
                table.ifNotExists() != null,
                tokens.names(table.names()),
                query);
    }

    @Override
    public Statement visitUse(HiveQlParser.UseContext node) {
        return new Statement.Use(tokens.name(node.identifier()));
    }

    @Override
    public Statement visitCreateDatabase(HiveQlParser.CreateDatabaseContext node) {
        return new Statement.CreateDatabase(
                tokens.name(node.identifier()),
                node.ifNotExists() != null,
                node.location() == null ? null : path(node.location().string()));
    }

    @Override
    public Statement visitCreateTable(HiveQlParser.CreateTableContext node) {
        String location = node.location() == null ? "" : path(node.location().string());
        TableName name = tokens.tableName(node.tableName(0));
        TableReader definition = new TableReader(tokens, node, location);
        Function<Table, Statement.CreateTable> create =
                table -> new Statement.CreateTable(name, node.ifNotExists() != null, node.TEMPORARY() != null, table);
        if (Stream.of(node.stored, node.model, node.query())
                        .filter(Objects::nonNull)
                        .count()
                != 1) {
            throw name.position()
                    .error("A new table needs exactly one of a list of columns, LIKE another table, and AS a query.");
        }
        if (node.query() != null) {
            Statement.Execution execution = new Statement.CreateTableAs(
                    create.compose(definition::forResult), new QueryReader(tokens).nested(node.query()));
            return explained(node.explain(), execution);
        }
        if (node.explain() != null) {
            throw tokens.at(node).error("Only a statement with a query has a plan. Leave out EXPLAIN.");
        }
        return node.model == null
                ? create.apply(definition.listed())
                : new Statement.CreateTableLike(tokens.tableName(node.model), create.compose(definition::like));
    }

    @Override
    public Statement visitDropTable(HiveQlParser.DropTableContext node) {
        return new Statement.DropTable(tokens.tableName(node.tableName()), node.PURGE() != null);
    }

    @Override
    public Statement visitDescribe(HiveQlParser.DescribeContext node) {
        return new Statement.Describe(tokens.tableName(node.tableName()));
    }

    @Override
    public Statement visitShowTables(HiveQlParser.ShowTablesContext node) {
        return new Statement.ShowTables(node.identifier() == null ? null : tokens.name(node.identifier()));
    }

    @Override
    public Statement visitShowCreateTable(HiveQlParser.ShowCreateTableContext node) {
        return new Statement.ShowCreateTable(tokens.tableName(node.tableName()));
    }

    private String path(HiveQlParser.StringContext node) {
        String path = tokens.string(node);
        if (path.isBlank()) {
            throw tokens.at(node).error("This path is empty. Name a directory.");
        }
        return path;
    }
}
