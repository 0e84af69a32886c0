package dev.tenon.sql.parse;

import dev.tenon.catalog.Database;
import dev.tenon.catalog.Details;
import dev.tenon.catalog.PermanentFunction;
import dev.tenon.sql.grammar.HiveQlBaseVisitor;
import dev.tenon.sql.grammar.HiveQlParser;
import dev.tenon.sql.syntax.Name;
import dev.tenon.sql.syntax.Select;
import dev.tenon.sql.syntax.Statement;
import dev.tenon.sql.syntax.TableName;
import dev.tenon.storage.table.Table;
import dev.tenon.vector.Field;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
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
        Select query = reader.select(node.query());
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
        Map<String, String> properties = new FormatReader(tokens).properties(node.properties());
        if (node.comment() != null) {
            properties.put("comment", tokens.string(node.comment().string()));
        }
        Map<String, String> comments = new HashMap<>();
        node.viewColumn().stream()
                .filter(column -> column.comment() != null)
                .forEach(column -> comments.put(
                        tokens.name(column.identifier()).text(),
                        tokens.string(column.comment().string())));
        return new Statement.CreateView(
                name,
                node.REPLACE() != null,
                node.ifNotExists() != null,
                node.TEMPORARY() != null,
                new Select.Named(
                        new Name(name.position(), name.table()),
                        node.viewColumn().stream()
                                .map(column -> tokens.name(column.identifier()))
                                .toList(),
                        new QueryReader(tokens).nested(node.query())),
                tokens.text(node.query()),
                properties,
                new Details(comments, Set.of()));
    }

    @Override
    public Statement visitDropView(HiveQlParser.DropViewContext node) {
        return new Statement.DropView(tokens.tableName(node.tableName()));
    }

    @Override
    public Statement visitCreateMacro(HiveQlParser.CreateMacroContext node) {
        Map<String, Field> parameters = new LinkedHashMap<>();
        for (HiveQlParser.ColumnContext parameter : node.column()) {
            Name name = tokens.name(parameter.identifier());
            if (parameters.put(name.text(), new Field(name.text(), new TypeReader(tokens).read(parameter.type())))
                    != null) {
                throw name.position().error("This macro has two parameters called " + name.text() + ". Rename one.");
            }
        }
        return new Statement.CreateMacro(
                tokens.name(node.identifier()),
                List.copyOf(parameters.values()),
                new TermReader(tokens, new QueryReader(tokens)).read(node.expression()));
    }

    @Override
    public Statement visitDropMacro(HiveQlParser.DropMacroContext node) {
        return new Statement.DropMacro(tokens.name(node.identifier()));
    }

    @Override
    public Statement visitAnalyze(HiveQlParser.AnalyzeContext node) {
        return new Statement.Analyze(
                tokens.tableName(node.tableName()),
                tokens.partition(node.partition()),
                node.NOSCAN() == null,
                node.COLUMNS() != null,
                node.identifier().stream().map(tokens::name).toList());
    }

    @Override
    public Statement visitShowFunctions(HiveQlParser.ShowFunctionsContext node) {
        return new Statement.ShowFunctions(pattern(node.string()));
    }

    @Override
    public Statement visitDescribeFunction(HiveQlParser.DescribeFunctionContext node) {
        return new Statement.DescribeFunction(tokens.functionName(node.identifier(), node.word()));
    }

    @Override
    public Statement visitCreateFunction(HiveQlParser.CreateFunctionContext node) {
        List<PermanentFunction.Resource> resources = node.resource().stream()
                .map(resource ->
                        new PermanentFunction.Resource(kindOf(resource.identifier()), tokens.path(resource.string())))
                .toList();
        return new Statement.CreateFunction(
                functionName(node.tableName(), node.TEMPORARY() != null),
                node.TEMPORARY() != null,
                new PermanentFunction(tokens.string(node.string()), resources));
    }

    private PermanentFunction.Kind kindOf(HiveQlParser.IdentifierContext word) {
        return Stream.of(PermanentFunction.Kind.values())
                .filter(kind -> kind.name().equalsIgnoreCase(word.getText()))
                .findFirst()
                .orElseThrow(() -> tokens.at(word).error("Say JAR, FILE or ARCHIVE here."));
    }

    @Override
    public Statement visitDropFunction(HiveQlParser.DropFunctionContext node) {
        return new Statement.DropFunction(
                functionName(node.tableName(), node.TEMPORARY() != null), node.TEMPORARY() != null);
    }

    private TableName functionName(HiveQlParser.TableNameContext node, boolean temporary) {
        TableName name = tokens.tableName(node);
        if (temporary && name.database() != null) {
            throw name.position().error("A temporary function belongs to no database. Leave that out.");
        }
        return name;
    }

    private Statement.Execution insert(HiveQlParser.InsertContext node, Select query) {
        if (node instanceof HiveQlParser.IntoDirectoryContext directory) {
            return new Statement.InsertDirectory(
                    tokens.at(directory.string()),
                    tokens.path(directory.string()),
                    directory.LOCAL() != null,
                    new FormatReader(tokens).read(directory.rowFormat(), directory.fileFormat()),
                    query);
        }
        HiveQlParser.IntoTableContext table = (HiveQlParser.IntoTableContext) node;
        return new Statement.InsertTable(
                tokens.tableName(table.tableName()),
                table.INTO() != null,
                tokens.partition(table.partition()),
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
        Name name = tokens.name(node.identifier());
        return new Statement.CreateDatabase(
                name,
                node.ifNotExists() != null,
                new Database(
                        name.text(),
                        node.location() == null
                                ? null
                                : tokens.path(node.location().string()),
                        node.comment() == null
                                ? ""
                                : tokens.string(node.comment().string()),
                        new FormatReader(tokens).properties(node.properties())));
    }

    @Override
    public Statement visitCreateTable(HiveQlParser.CreateTableContext node) {
        String location =
                node.location() == null ? "" : tokens.path(node.location().string());
        TableName name = tokens.tableName(node.tableName(0));
        TableReader definition = new TableReader(tokens, node, location);
        Function<Table, Statement.CreateTable> create = table -> new Statement.CreateTable(
                name, node.ifNotExists() != null, node.TEMPORARY() != null, table, definition.details());
        long sources = Stream.of(node.stored, node.model, node.query())
                .filter(Objects::nonNull)
                .count();
        if (sources > 1 || (sources == 0 && !definition.isBridged())) {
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
        TableName name = tokens.tableName(node.tableName());
        return node.full == null && node.partition() == null
                ? new Statement.Describe(name)
                : new Statement.DescribeFormatted(name, tokens.partition(node.partition()));
    }

    @Override
    public Statement visitShowTables(HiveQlParser.ShowTablesContext node) {
        return new Statement.ShowTables(
                node.identifier() == null ? null : tokens.name(node.identifier()),
                node.VIEWS() != null,
                pattern(node.string()));
    }

    @Override
    public Statement visitShowCreateTable(HiveQlParser.ShowCreateTableContext node) {
        return new Statement.ShowCreateTable(tokens.tableName(node.tableName()));
    }

    private String pattern(HiveQlParser.@Nullable StringContext node) {
        return node == null ? "*" : tokens.string(node);
    }

    @Override
    public Statement visitShowDatabases(HiveQlParser.ShowDatabasesContext node) {
        return new Statement.ShowDatabases(pattern(node.string()));
    }

    @Override
    public Statement visitShowPartitions(HiveQlParser.ShowPartitionsContext node) {
        return new Statement.ShowPartitions(tokens.tableName(node.tableName()), tokens.partition(node.partition()));
    }

    @Override
    public Statement visitShowProperties(HiveQlParser.ShowPropertiesContext node) {
        return new Statement.ShowProperties(
                tokens.tableName(node.tableName()), node.string() == null ? null : tokens.string(node.string()));
    }

    @Override
    public Statement visitDescribeDatabase(HiveQlParser.DescribeDatabaseContext node) {
        return new Statement.DescribeDatabase(tokens.name(node.identifier()));
    }

    @Override
    public Statement visitDropDatabase(HiveQlParser.DropDatabaseContext node) {
        return new Statement.DropDatabase(
                tokens.name(node.identifier()), node.EXISTS() != null, AlterReader.cascades(node.cascade()));
    }

    @Override
    public Statement visitAlter(HiveQlParser.AlterContext node) {
        return new AlterReader(tokens, tokens.tableName(node.tableName()), tokens.partition(node.partition()))
                .visit(node.alteration());
    }

    @Override
    public Statement visitRepair(HiveQlParser.RepairContext node) {
        boolean repairs = node.REPAIR() != null;
        return new Statement.Repair(
                tokens.tableName(node.tableName()),
                repairs && node.DROP() == null,
                repairs && node.kind != null && node.ADD() == null);
    }

    @Override
    public Statement visitTruncate(HiveQlParser.TruncateContext node) {
        return new Statement.Truncate(
                tokens.tableName(node.tableName()), tokens.partition(node.partition()), node.FORCE() != null);
    }

    @Override
    public Statement visitLoad(HiveQlParser.LoadContext node) {
        return new Statement.Load(
                tokens.at(node.string()),
                tokens.path(node.string()),
                node.LOCAL() != null,
                node.OVERWRITE() != null,
                tokens.tableName(node.tableName()),
                tokens.partition(node.partition()));
    }
}
