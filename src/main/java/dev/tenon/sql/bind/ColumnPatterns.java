package dev.tenon.sql.bind;

import dev.tenon.common.Settings;
import dev.tenon.sql.syntax.Name;
import dev.tenon.sql.syntax.Select;
import dev.tenon.sql.syntax.Term;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/** With {@code hive.support.quoted.identifiers=none}, a name in the select list may be a regular expression for several columns. */
final class ColumnPatterns {
    private ColumnPatterns() {}

    /** Nothing unless the item is such a pattern. */
    static Optional<List<Scope.Entry>> matches(Select.Single item, Scope scope, Settings settings) {
        if (!settings.get(Settings.QUOTED_NAMES).equals("none")) {
            return Optional.empty();
        }
        if (item.term() instanceof Term.Member member
                && member.base() instanceof Term.Identifier table
                && isPattern(member.name())) {
            return Optional.of(among(scope.star(table.name()), member.name(), item));
        }
        return item.term() instanceof Term.Identifier identifier && isPattern(identifier.name())
                ? Optional.of(among(scope.star(null), identifier.name(), item))
                : Optional.empty();
    }

    private static boolean isPattern(Name name) {
        return !name.text().matches("[\\p{L}\\p{N}_]+");
    }

    private static List<Scope.Entry> among(List<Scope.Entry> entries, Name name, Select.Single item) {
        // Names are held in lower case, which would turn \D into \d.
        if (name.text().matches(".*\\\\[a-z].*")) {
            throw name.position()
                    .error(
                            "A backslash and a letter are not supported in a pattern of columns. Write a class such as [0-9].");
        }
        Pattern pattern;
        try {
            pattern = Pattern.compile(name.text());
        } catch (PatternSyntaxException invalid) {
            throw name.position()
                    .error(name.text() + " is not a regular expression: " + invalid.getDescription() + ".");
        }
        List<Scope.Entry> found = entries.stream()
                .filter(entry -> pattern.matcher(entry.name()).matches())
                .toList();
        if (found.isEmpty() || item.alias() != null) {
            throw name.position()
                    .error(
                            found.isEmpty()
                                    ? "No column matches " + name.text() + ". Check the pattern."
                                    : "A pattern of columns takes no alias. Leave it out.");
        }
        return found;
    }
}
