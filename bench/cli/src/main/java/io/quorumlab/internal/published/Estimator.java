package io.quorumlab.internal.published;

import io.quorumlab.internal.stats.ConfidenceInterval;
import io.quorumlab.internal.stats.Measured;
import io.quorumlab.internal.stats.Row;
import io.quorumlab.internal.stats.Statistic;
import io.quorumlab.internal.stats.Summary;
import io.quorumlab.spi.Metric;
import org.jspecify.annotations.Nullable;

/** How one number is read off a metric. */
public enum Estimator {
    MEAN,
    P50,
    P95,
    P99,
    MAX,
    /** From the median to the 99th percentile. */
    SPREAD,
    /** The percentage that never finished. */
    UNFINISHED;

    /**
     * One number of ours.
     *
     * @param value null if it could not be measured
     * @param isCensored whether that is because too much never finished
     */
    public record Estimate(@Nullable Double value, ConfidenceInterval interval, boolean isCensored) {
        static final Estimate MISSING = of(null);

        static Estimate of(@Nullable Double value) {
            return new Estimate(value, ConfidenceInterval.UNBOUNDED, false);
        }
    }

    Estimate of(Row row, Metric metric) {
        return row.measured(metric).map(this::of).orElse(Estimate.MISSING);
    }

    private Estimate of(Measured measured) {
        Summary summary = measured.summary();
        Estimate censored = new Estimate(null, ConfidenceInterval.UNBOUNDED, true);
        return switch (this) {
            case MEAN -> summary.censored() > 0 ? censored : of(measured, Statistic.MEAN);
            case P50 -> of(measured, Statistic.P50);
            case P95 -> of(measured, Statistic.P95);
            case P99 -> of(measured, Statistic.P99);
            case MAX -> summary.censored() > 0 ? censored : Estimate.of(summary.max());
            case SPREAD ->
                summary.p99() == null || summary.p50() == null
                        ? Estimate.MISSING
                        : Estimate.of(summary.p99() - summary.p50());
            case UNFINISHED -> Estimate.of(100 * summary.censoredShare());
        };
    }

    private static Estimate of(Measured measured, Statistic statistic) {
        return new Estimate(measured.value(statistic), measured.interval(statistic), measured.isCensored(statistic));
    }
}
