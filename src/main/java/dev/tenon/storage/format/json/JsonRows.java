package dev.tenon.storage.format.json;

import static java.util.Objects.requireNonNull;

import dev.tenon.common.Spelling;
import dev.tenon.storage.format.text.line.Failures;
import dev.tenon.storage.format.text.line.Line;
import dev.tenon.storage.table.Oddities;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Field;
import java.util.List;
import java.util.Optional;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;

/** Parses lines into the wanted columns of a batch. The rest of each line is only checked to be JSON. */
final class JsonRows {
    private final JsonRules rules;
    private final List<Integer> positions;
    private final Failures failures;
    private final StructCollector rows;

    JsonRows(JsonDialect dialect, List<Integer> positions, Failures failures) {
        this.positions = positions;
        this.failures = failures;
        rules = dialect.rules();
        List<Field> columns = dialect.columns();
        rows = new StructCollector(
                "",
                columns,
                index -> positions.contains(index)
                        ? Collector.of(
                                columns.get(index).name(), columns.get(index).type(), rules)
                        : null,
                rules);
    }

    /** Adds a row in any case. If it is not right, says why and what to do, to follow the line's description. */
    Optional<String> add(Line line) {
        int row = rows.size();
        String malformed;
        try (JsonParser parser = Parsers.of(line, rules)) {
            JsonToken first = parser.nextToken();
            if (first == null || first == JsonToken.VALUE_NULL) {
                rows.addNull();
                return Optional.empty();
            }
            if (first == JsonToken.START_OBJECT || (rules.openX() && first == JsonToken.START_ARRAY)) {
                rows.add(parser);
                if (endsAt(line, (int) parser.currentLocation().getByteOffset())) {
                    return Optional.empty();
                }
                malformed = "more follows its object";
            } else {
                malformed = "it is no object";
            }
        } catch (JacksonException notJson) {
            malformed = Spelling.shortened(
                    notJson.getOriginalMessage()
                            .replaceAll("(?s) \\((start marker|for \\w+ starting) at .*|\\p{Cc}", ""),
                    120);
        } catch (Collector.Mismatch mismatch) {
            if (isJson(line)) {
                restore(row);
                return Optional.of(requireNonNull(mismatch.getMessage()));
            }
            malformed = "its syntax is wrong";
        }
        restore(row);
        // OpenX makes a row of NULLs of whatever does not even start as JSON does.
        if (rules.ignoresMalformed()
                || (rules.openX() && !line.beginning().stripLeading().matches("(?s)[{\\[].*"))) {
            failures.note(Oddities.Kind.MALFORMED, line);
            return Optional.empty();
        }
        return Optional.of("is not one JSON object (" + malformed
                + "). Put each object on a line of its own, or read such lines as" + " NULL with TBLPROPERTIES ('"
                + JsonRules.IGNORE_MALFORMED + "'='true').");
    }

    private boolean isJson(Line line) {
        try (JsonParser parser = Parsers.of(line, rules)) {
            parser.nextToken();
            parser.skipChildren();
            return true;
        } catch (JacksonException notJson) {
            return false;
        }
    }

    /** Makes a row NULL, unless it was read to its end. */
    private void restore(int row) {
        if (rows.size() == row) {
            rows.cutTo(row);
            rows.addNull();
        }
    }

    /** The lines of a large array have commas after their objects. */
    private static boolean endsAt(Line line, int offset) {
        for (int index = line.start() + offset; index < line.start() + line.length(); index++) {
            if (line.data()[index] != ',' && Byte.toUnsignedInt(line.data()[index]) > ' ') {
                return false;
            }
        }
        return true;
    }

    /** The rows since the last batch. */
    Batch take() {
        Batch batch = new Batch(
                rows.size(),
                positions.stream()
                        .map(position -> rows.member(position).build(failures))
                        .toList());
        rows.cutTo(0);
        return batch;
    }
}
