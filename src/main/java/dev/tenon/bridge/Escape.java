package dev.tenon.bridge;

import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Tenon's code, called back from a user's. What it throws is no fault of the function, and must get out even if that catches it. */
final class Escape {
    private @Nullable RuntimeException thrown;

    void run(Runnable callback) {
        if (thrown == null) {
            try {
                callback.run();
                return;
            } catch (RuntimeException own) {
                thrown = own;
            }
        }
        throw new Bridge.Unwinding();
    }

    <T> T around(Supplier<T> call) {
        T result;
        try {
            result = call.get();
        } catch (RuntimeException failure) {
            throw thrown == null ? failure : thrown;
        }
        if (thrown != null) {
            throw thrown;
        }
        return result;
    }
}
