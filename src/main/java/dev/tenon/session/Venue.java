package dev.tenon.session;

/** Where queries run. */
public enum Venue {
    /** On YARN if there is a cluster and the input is worth it, and otherwise locally. */
    CHOSEN_BY_INPUT,
    LOCAL,
    YARN
}
