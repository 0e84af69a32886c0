package dev.tenon.function.define;

import static java.util.Objects.requireNonNull;

import dev.tenon.common.Settings;
import dev.tenon.common.Spelling;
import dev.tenon.common.TenonException;
import dev.tenon.expression.Call;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Routine;
import dev.tenon.vector.Type;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Supplier;

/** Functions by name. */
public final class FunctionCatalog {
    private final List<Supplier<List<Definition>>> families;

    /** The families are searched in order, and each is loaded only when it is reached, which shortens the start of a plain join. */
    public FunctionCatalog(List<? extends Supplier<List<Definition>>> families) {
        this.families = List.copyOf(families);
    }

    public Optional<Definition> find(String name) {
        for (Supplier<List<Definition>> family : families) {
            for (Definition definition : family.get()) {
                if (definition.names().contains(name)) {
                    return Optional.of(definition);
                }
            }
        }
        return Optional.empty();
    }

    /** Fails with the nearest name if there is no such function. */
    public Definition get(String name) {
        return find(name).orElseThrow(() -> {
            List<String> words = descriptions().keySet().stream()
                    .filter(known -> known.matches("\\w+"))
                    .toList();
            return TenonException.usage("There is no function " + name + "."
                    + Spelling.suggestionOr(
                            "SHOW FUNCTIONS lists those that Tenon has, and CREATE FUNCTION adds others.",
                            name,
                            words));
        });
    }

    public List<Definition> definitions() {
        return families.stream().flatMap(family -> family.get().stream()).toList();
    }

    /** What each function and operator does, in a line, by name. */
    public Map<String, String> descriptions() {
        Map<String, String> descriptions = new TreeMap<>();
        for (Definition definition : definitions()) {
            if (!(definition instanceof Definition.Unsupported)) {
                definition.names().forEach(name -> descriptions.put(name, definition.description()));
            }
        }
        return descriptions;
    }

    /**
     * Applies a scalar function, with the casts that it implies.
     *
     * @throws TenonException if it is unknown or cannot take these arguments; the caller knows the place
     */
    public Expression call(String name, List<Expression> arguments, Settings settings) {
        Definition.Scalar scalar = scalar(name);
        return scalar.resolver().resolve(new Invocation(this, scalar.names().get(0), arguments, settings));
    }

    /** A call of a scalar function's own code, with arguments that already have the types that it works on. */
    public Call exactly(String name, Type type, List<Expression> arguments) {
        return new Call(routine(name), type, arguments);
    }

    public Routine routine(String name) {
        return requireNonNull(scalar(name).routine(), name);
    }

    public AggregateFunction aggregate(String name) {
        return requireNonNull(((Definition.Aggregate) get(name)).function(), name);
    }

    public TableFunction table(String name) {
        return requireNonNull(((Definition.Table) get(name)).function(), name);
    }

    public WindowFunction window(String name) {
        return ((Definition.Window) get(name)).function();
    }

    /** Whether a call makes its query group rows. */
    public static boolean isAggregate(Definition definition) {
        return definition.match(
                scalar -> false,
                aggregate -> true,
                window -> false,
                contextual -> false,
                table -> false,
                unsupported -> unsupported.kind() == Definition.Unsupported.Kind.AGGREGATE);
    }

    private Definition.Scalar scalar(String name) {
        return (Definition.Scalar) get(name);
    }
}
