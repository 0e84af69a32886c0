package dev.tenon.catalog.metastore.client;

import dev.tenon.common.TenonException;

/** A change was sent and no answer came, so it may or may not have been made. */
public final class Unanswered extends TenonException {
    private static final long serialVersionUID = 1;

    Unanswered(String failure, Throwable cause) {
        super(Category.ENVIRONMENT, failure + " The change may have been made, so look before you repeat it.", cause);
    }
}
