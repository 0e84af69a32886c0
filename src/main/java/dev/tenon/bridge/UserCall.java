package dev.tenon.bridge;

import dev.tenon.common.Settings;
import dev.tenon.expression.Expression;
import dev.tenon.vector.Type;
import java.util.List;

/**
 * All that any process needs to make the code of one call of a user's function.
 *
 * @param arguments each is a constant, which the function may look at when it starts, or else a column of the argument's type
 * @param state the type of an aggregate's partial result
 * @param settings which name the jars
 */
public record UserCall(
        String name,
        String className,
        Hive.Declaration declaration,
        List<Expression> arguments,
        Type result,
        Type state,
        Settings settings) {
    /** The code of a function that no catalog has. Its call travels in the place of its name. */
    public interface Code {
        UserCall call();
    }

    UserCall with(Hive.Signature signature) {
        return new UserCall(name, className, declaration, arguments, signature.result(), signature.state(), settings);
    }

    UserCall with(Hive.Declaration other) {
        return new UserCall(name, className, other, arguments, result, state, settings);
    }

    /** How a message begins. */
    String subject() {
        return "The function " + (name.equals(className) ? name : name + " (" + className + ")");
    }
}
