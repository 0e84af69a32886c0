package dev.tenon.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tenon.catalog.Database;
import dev.tenon.common.Settings;
import dev.tenon.common.TenonException;
import dev.tenon.common.Units;
import dev.tenon.session.Check;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;

/** {@code --check}. Each script starts afresh, after those of {@code -i}. */
final class Survey {
    private final Options options;
    private final Configuration hadoop;
    private final Settings settings;
    private final OutputStream out;

    /** A file that several scripts share has its findings listed once. */
    private final Set<String> listed = new HashSet<>();

    private int refusedScripts;

    Survey(Options options, Configuration hadoop, Map<String, String> given, OutputStream out) {
        this.options = options;
        this.hadoop = hadoop;
        this.out = out;
        // The catalog decides which of the others are refused.
        Settings all = Settings.DEFAULTS;
        if (given.containsKey(Settings.CATALOG.name())) {
            all = all.with(Settings.CATALOG.name(), given.get(Settings.CATALOG.name()));
        }
        for (Map.Entry<String, String> setting : given.entrySet()) {
            all = all.with(setting.getKey(), setting.getValue());
        }
        settings = all;
    }

    /** Prints the findings, and fails if there are any. Otherwise it returns what to tell the user. */
    String run(InputStream standardInput) throws IOException {
        List<Inputs.Source> first = Inputs.initScripts(options, hadoop);
        List<String> files = options.files();
        if (files.isEmpty()) {
            list(findingsIn(first, Inputs.script(options, standardInput, hadoop)));
        }
        for (String file : files) {
            Inputs.Source script;
            try {
                script = Inputs.read(file, hadoop);
            } catch (TenonException unreadable) {
                list(List.of(TenonException.firstLine(unreadable)));
                continue;
            }
            list(findingsIn(first, script));
        }
        String scripts = Units.count(Math.max(1, files.size()), "script");
        if (refusedScripts > 0) {
            throw TenonException.usage("Tenon would refuse " + Units.count(listed.size(), "thing") + ", in "
                    + refusedScripts + " of " + scripts + ".");
        }
        return "Tenon would refuse nothing in " + scripts + ".";
    }

    private List<String> findingsIn(List<Inputs.Source> first, Inputs.Source script) {
        List<String> findings = new ArrayList<>();
        try (Check check = new Check(hadoop, settings, options.variables)) {
            check.start(Objects.requireNonNullElse(options.database, Database.DEFAULT), options.tables);
            first.forEach(source -> findings.addAll(check.run(source.name(), source.text())));
            findings.addAll(check.run(script.name(), script.text()));
        }
        return findings;
    }

    private void list(List<String> findings) throws IOException {
        refusedScripts += findings.isEmpty() ? 0 : 1;
        for (String finding : findings) {
            if (listed.add(finding)) {
                out.write((finding + "\n").getBytes(UTF_8));
            }
        }
    }
}
