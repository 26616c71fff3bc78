package io.quorumlab.internal.cli.support;

/** The exit codes of every command. */
public final class Exit {
    public static final int FINE = 0;
    /** A violation or a regression. */
    public static final int VIOLATION = 1;

    /** A key that is absent, or a comparison that failed. */
    public static final int NO = 1;

    public static final int BAD_INPUT = 2;
    /** Undecided, interrupted or failed. */
    public static final int INCOMPLETE = 3;

    private Exit() {}
}
