package io.quorumlab.internal.trial;

import java.util.Locale;

/**
 * A time in which a healthy, connected quorum did not serve operations that were waiting. It is a finding, not a
 * violation. Times are on the trial's clock.
 *
 * @param late whether some of them were answered meanwhile, though all long after their deadline
 * @param unresolved whether it lasted until the trial ended
 */
public record Stall(Operations operations, boolean late, long fromNanos, long untilNanos, boolean unresolved) {
    /** Reads and writes are judged apart, since either can be stuck while the other flows. */
    public enum Operations {
        WRITES,
        READS
    }

    public long lengthNanos() {
        return untilNanos - fromNanos;
    }

    /** A clause, for a sentence. */
    public String describe() {
        String noun = operations == Operations.WRITES ? "write" : "read";
        return "a healthy, connected quorum "
                + (late ? "answered " + noun + "s only long after their deadline" : "answered no " + noun)
                + String.format(Locale.ROOT, " from %.1f s until ", fromNanos / 1e9)
                + (unresolved ? "the trial ended at " : "")
                + String.format(Locale.ROOT, "%.1f s", untilNanos / 1e9);
    }
}
