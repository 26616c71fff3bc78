package io.quorumlab.internal.stats;

import java.util.Optional;

/**
 * By how much one row's figure exceeds another's, paired by seed.
 *
 * @param margin half the width of its interval; infinite if there were too few trials to have one
 */
public record Difference(double estimate, double margin) {
    /** Below this share of the figures, a difference is the rounding of the file. */
    private static final double ROUNDING = 1e-8;

    /**
     * The mean of {@code a} less that of {@code b}; empty unless both have one.
     *
     * @param alpha the chance of calling a difference measurable when there is none
     */
    public static Optional<Difference> ofMeans(Measured a, Measured b, double alpha) {
        Double first = a.summary().mean();
        Double second = b.summary().mean();
        if (first == null || second == null) {
            return Optional.empty();
        }
        double margin =
                a.detail().groups().mean().marginAgainst(b.detail().groups().mean(), alpha);
        return Optional.of(new Difference(first - second, Math.max(margin, ROUNDING * Math.max(first, second))));
    }

    /** The share of {@code a} that never finished, less that of {@code b}. */
    public static Difference ofCensoring(Measured a, Measured b, double alpha) {
        return new Difference(
                a.summary().censoredShare() - b.summary().censoredShare(),
                a.detail()
                        .groups()
                        .censoredShare()
                        .marginAgainst(b.detail().groups().censoredShare(), alpha));
    }

    /** The level for each pair among {@code rows}, such that all pairs together err at most {@link ConfidenceInterval#ALPHA}. */
    public static double alphaAmong(int rows) {
        return ConfidenceInterval.ALPHA / Math.max(1, rows * (rows - 1) / 2);
    }

    /** Whether its interval excludes zero. */
    public boolean isMeasurable() {
        return Math.abs(estimate) > margin;
    }
}
