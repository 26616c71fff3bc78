package io.quorumlab.internal.stats;

import org.jspecify.annotations.Nullable;

/** One metric of one {@link Row}. */
public record Measured(Summary summary, Detail detail) {
    public @Nullable Double value(Statistic statistic) {
        return switch (statistic) {
            case MEAN -> summary.mean();
            case P50 -> summary.p50();
            case P95 -> summary.p95();
            case P99 -> summary.p99();
        };
    }

    public ConfidenceInterval interval(Statistic statistic) {
        return detail.ci95().getOrDefault(statistic.key(), ConfidenceInterval.UNBOUNDED);
    }

    /** Whether the figure is missing because it falls among measurements that never finished. */
    public boolean isCensored(Statistic statistic) {
        return value(statistic) == null && summary.censored() > 0 && statistic.isSupportedBy(summary.begun());
    }
}
