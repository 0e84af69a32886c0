package dev.tenon.sql.bind.function;

import dev.tenon.catalog.QualifiedName;
import dev.tenon.common.TenonException;
import dev.tenon.function.Functions;
import dev.tenon.function.define.Definition;
import dev.tenon.function.define.FunctionCatalog;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/** The functions that one statement can call. As in Hive, a temporary one hides a built-in, and that a permanent one. */
public final class FunctionScope {
    private final Extensions extensions;
    private String database;

    /** Equal calls must have equal code. */
    private final Map<QualifiedName, Optional<Definition>> found = new HashMap<>();

    public FunctionScope(Extensions extensions, String database) {
        this.extensions = extensions;
        this.database = database;
    }

    /** For the query of a view, which has its own. */
    public <T> T inDatabase(String other, Supplier<T> binding) {
        String outer = database;
        database = other;
        T bound = binding.get();
        database = outer;
        return bound;
    }

    public Optional<Definition> find(String name) {
        return found.computeIfAbsent(
                new QualifiedName(database, name),
                unused -> extensions.temporary(name).or(() -> lasting(name)));
    }

    private Optional<Definition> lasting(String name) {
        Optional<Definition> own = Functions.CATALOG.find(name);
        if (own.isPresent() && !(own.get() instanceof Definition.Unsupported)) {
            return own;
        }
        boolean runsOutsideHive = !(own.orElse(null) instanceof Definition.Unsupported known) || known.borrowable();
        return extensions
                .permanent(name, database)
                .or(() -> runsOutsideHive ? extensions.ofHive(name) : Optional.empty())
                .or(() -> own);
    }

    /** Fails with the nearest name if there is no such function. */
    public Definition get(String name) {
        return find(name).orElseGet(() -> Functions.CATALOG.get(name));
    }

    public void requireSupported(String name) {
        if (get(name) instanceof Definition.Unsupported unsupported) {
            throw TenonException.usage(unsupported.description());
        }
    }

    /** Whether a call makes its query group rows. */
    public boolean isAggregate(String name) {
        return find(name).filter(FunctionCatalog::isAggregate).isPresent();
    }
}
