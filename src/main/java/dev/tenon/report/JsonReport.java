package dev.tenon.report;

import com.google.gson.stream.JsonWriter;
import dev.tenon.common.Units;
import dev.tenon.coordinator.Placement;
import dev.tenon.plan.Counters;
import dev.tenon.plan.job.JobResult;
import java.io.IOException;
import java.io.Writer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The report as {@code docs/report.md} specifies it. Fields are only ever added to a format version. */
public final class JsonReport {
    private static final int FORMAT_VERSION = 1;

    private JsonReport() {}

    public static void write(List<StatementReport> statements, Writer out) throws IOException {
        JsonWriter json = new JsonWriter(out);
        json.setIndent("  ");
        json.beginObject().name("formatVersion").value(FORMAT_VERSION);
        json.name("statements").beginArray();
        for (StatementReport statement : statements) {
            write(statement, json);
        }
        json.endArray().endObject().flush();
        out.write('\n');
    }

    private static void write(StatementReport statement, JsonWriter json) throws IOException {
        JobResult result = statement.result();
        Counters counters = result.counters();
        json.beginObject();
        json.name("sql").value(statement.sql());
        json.name("mode").value(statement.onYarn() ? "yarn" : "local");
        json.name("applicationId").value(statement.outcome().applicationId());
        json.name("millis").value(statement.millis());
        json.name("rows").value(statement.rows());
        writeTexts(statement.partitionsWritten(), json.name("partitionsWritten"));
        json.name("containers").beginObject();
        json.name("memoryMb").value(result.worker().memoryMb());
        json.name("hashTableBudgetMb").value(result.worker().hashTableBudget() / Units.MB);
        json.name("peakHashTableMb").value(Units.divideRoundingUp(counters.peakHashTableBytes(), Units.MB));
        json.name("started").value(statement.outcome().containersStarted());
        json.name("memoryMbSeconds").value(statement.outcome().megabyteSeconds());
        json.endObject();
        Placement placement = statement.outcome().placement();
        json.name("locality").beginObject();
        json.name("tasks").value(placement.placeableTasks());
        json.name("nodeLocal").value(placement.localTasks());
        json.endObject();
        json.name("rowsScanned").value(counters.rowsScanned());
        json.name("shuffleBytes").value(counters.shuffleBytes());
        json.name("skewSpillBytes").value(counters.skewSpillBytes());
        json.name("localSpillBytes").value(counters.localSpillBytes());
        json.name("failedAttempts").value(result.failedAttempts());
        json.name("speculativeAttempts").value(placement.twins());
        writeTexts(statement.outcome().notes(), json.name("notes"));
        writeTexts(result.warnings(), json.name("warnings"));
        writeTexts(Advice.of(statement), json.name("advice"));
        json.name("joins").beginArray();
        for (JobResult.JoinSummary join : result.joins()) {
            write(join, json);
        }
        json.endArray().name("windows").beginArray();
        for (JobResult.WindowSummary window : result.windows()) {
            write(window, json);
        }
        json.endArray().name("stages").beginArray();
        for (JobResult.StageSummary stage : result.stages()) {
            write(stage, json);
        }
        json.endArray().endObject();
    }

    private static void write(JobResult.WindowSummary window, JsonWriter json) throws IOException {
        writeTexts(window.partitionBy(), json.beginObject().name("partitionBy"));
        json.name("ranges").value(window.ranges());
        json.name("hotKeys").beginArray();
        for (JobResult.HotPartition key : window.hotKeys()) {
            writeTexts(key.key(), json.beginObject().name("key"));
            json.name("rows").value(key.rows()).endObject();
        }
        json.endArray().endObject();
    }

    private static void write(JobResult.StageSummary stage, JsonWriter json) throws IOException {
        json.beginObject().name("title").value(stage.title());
        json.name("tasks").beginArray();
        for (JobResult.StageTask task : stage.tasks()) {
            json.beginObject().name("rowsIn").value(task.traffic().rowsIn());
            json.name("rowsOut").value(task.traffic().rowsOut());
            json.name("bytesIn").value(task.traffic().bytesIn());
            json.name("millis").value(task.millis()).endObject();
        }
        json.endArray().endObject();
    }

    private static void write(JobResult.JoinSummary join, JsonWriter json) throws IOException {
        json.beginObject();
        json.name("type").value(join.type());
        json.name("strategy").value(join.strategy());
        json.name("reason").value(join.reason());
        json.name("hotKeys").beginArray();
        for (JobResult.HotKey key : join.hotKeys()) {
            writeTexts(key.key(), json.beginObject().name("key"));
            json.name("leftRows").value(key.leftRows());
            json.name("rightRows").value(key.rightRows());
            json.name("shuffledRows").value(key.shuffledRows());
            json.endObject();
        }
        json.endArray().name("tasks").beginArray();
        for (JobResult.JoinTask task : join.tasks()) {
            json.beginObject().name("phase").value(task.followUp() ? "follow-up" : "join");
            json.name("rowsIn").value(task.rowsIn());
            json.name("rowsOut").value(task.rowsOut());
            json.name("bytesIn").value(task.bytesIn());
            json.name("bytesOut").value(task.bytesOut());
            json.name("millis").value(task.millis());
            json.endObject();
        }
        json.endArray().endObject();
    }

    private static void writeTexts(List<? extends @Nullable String> texts, JsonWriter json) throws IOException {
        json.beginArray();
        for (String text : texts) {
            json.value(text);
        }
        json.endArray();
    }
}
