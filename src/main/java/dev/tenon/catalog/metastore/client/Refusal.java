package dev.tenon.catalog.metastore.client;

import static java.util.stream.Collectors.joining;

import dev.tenon.common.TenonException;
import java.net.URI;
import org.jspecify.annotations.Nullable;

/** The metastore's answer that it will not do something. */
public final class Refusal extends TenonException {
    private static final long serialVersionUID = 1;

    private final Call.Fault fault;

    Refusal(Call.Fault fault, URI server, String method, @Nullable String reason) {
        super(
                fault == Call.Fault.FAILED || fault == Call.Fault.UNKNOWN_METHOD
                        ? Category.ENVIRONMENT
                        : Category.USAGE,
                "The metastore at " + server + " refused " + method + ": "
                        + (reason == null
                                ? "it gave no reason. See its log"
                                : reason.lines()
                                        .limit(2)
                                        .collect(joining(" "))
                                        .strip()
                                        .replaceFirst("\\.$", ""))
                        + (fault == Call.Fault.UNKNOWN_METHOD ? ". Its version is too old for this." : "."),
                null);
        this.fault = fault;
    }

    public Call.Fault fault() {
        return fault;
    }
}
