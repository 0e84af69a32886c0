package dev.tenon.benchmark;

import com.google.gson.Gson;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** DuckDB's answers to the statements of workloads that print their rows. They are found once, outside the timed runs. */
record Answers(Workspace workspace, DuckDb duckDb) {
    private static final String END = "end of rows";
    private static final Pattern LIMIT = Pattern.compile("(?i)\\s+LIMIT\\s+\\d+$");
    private static final Pattern INNERMOST_BRACKETS = Pattern.compile("\\([^()]*\\)");
    private static final Pattern ORDER_BY = Pattern.compile("(?i)ORDER\\s+BY");

    /** Enough to reach the end of a group of ties that a query's own limit cuts. */
    private static final String AMPLE_LIMIT = " LIMIT 10000";

    /** One for each statement. */
    List<Answer> of(Workload workload) {
        Path file = new ExpectedRows(workspace).file(workload);
        if (!Files.exists(file)) {
            System.err.println("Asking DuckDB for the rows of " + workload + " ...");
            Workspace.write(file, new Gson().toJson(find(workload)));
        }
        return List.of(new Gson().fromJson(Workspace.read(file), Answer[].class));
    }

    private List<Answer> find(Workload workload) {
        List<List<String>> plain = rowsOfEach(workload, workload.statements());
        List<List<String>> rising = rowsOfEach(workload, withTiesBroken(workload, plain, "ASC"));
        List<List<String>> falling = rowsOfEach(workload, withTiesBroken(workload, plain, "DESC"));
        return IntStream.range(0, plain.size())
                .mapToObj(index -> Answer.of(plain.get(index).size(), rising.get(index), falling.get(index)))
                .toList();
    }

    private List<List<String>> rowsOfEach(Workload workload, List<String> statements) {
        List<String> marked = new ArrayList<>();
        statements.forEach(statement -> marked.addAll(List.of(statement, "SELECT '" + END + "'")));
        List<List<String>> results = new ArrayList<>();
        List<String> rows = new ArrayList<>();
        for (String line : duckDb.print(workload + "-answers", workload, marked).lines()) {
            if (line.equals(END)) {
                results.add(List.copyOf(rows));
                rows.clear();
            } else {
                rows.add(line);
            }
        }
        return results;
    }

    private static List<String> withTiesBroken(Workload workload, List<List<String>> rows, String direction) {
        List<String> statements = new ArrayList<>(workload.statements());
        for (int index = 0; index < statements.size(); index++) {
            if (!rows.get(index).isEmpty()) {
                Matcher limit = LIMIT.matcher(statements.get(index));
                String rest = limit.find() ? AMPLE_LIMIT : "";
                String query = limit.replaceFirst("");
                statements.set(
                        index,
                        IntStream.rangeClosed(1, rows.get(index).get(0).split("\t", -1).length)
                                .mapToObj(column -> column + " " + direction)
                                .collect(Collectors.joining(
                                        ", ", query + (isOrdered(query) ? ", " : " ORDER BY "), rest)));
            }
        }
        return statements;
    }

    private static boolean isOrdered(String query) {
        Matcher brackets = INNERMOST_BRACKETS.matcher(query);
        return brackets.find()
                ? isOrdered(brackets.replaceAll(""))
                : ORDER_BY.matcher(query).find();
    }
}
