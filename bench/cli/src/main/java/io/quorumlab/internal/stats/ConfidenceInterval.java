package io.quorumlab.internal.stats;

import org.jspecify.annotations.Nullable;

/** A confidence interval. An end is null where the trials don't bound it. */
public record ConfidenceInterval(
        @MayBeNull @Nullable Double low,
        @MayBeNull @Nullable Double high) {
    /** The chance that an interval misses the truth. */
    public static final double ALPHA = 0.05;

    public static final ConfidenceInterval UNBOUNDED = new ConfidenceInterval(null, null);
}
