package io.quorumlab.internal.connectivity;

import io.quorumlab.internal.stats.Groups;
import io.quorumlab.internal.stats.Row;
import io.quorumlab.internal.trial.Metrics;
import io.quorumlab.spi.Metric;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** How a cluster behaved in one trial, once the warm-up had given it time to settle. */
public enum AvailabilityClass {
    STEADY("the leader doesn't change, and every operation is answered by its deadline"),
    CHURNING("it serves, but the leader changes or some operations are late"),
    STALLED("no operation is answered");

    /** Results tell this many trials apart, and no more. */
    public static final int MAX_TRIALS = Groups.MAX;

    private final String meaning;

    AvailabilityClass(String meaning) {
        this.meaning = meaning;
    }

    public String word() {
        return name().toLowerCase(Locale.ROOT);
    }

    public String meaning() {
        return meaning;
    }

    /** That of each trial which measured any load, the best first. Empty for a row of more than {@link #MAX_TRIALS}. */
    public static List<AvailabilityClass> ofTrials(Row row) {
        List<AvailabilityClass> trials = new ArrayList<>();
        for (int trial = 0; trial < row.trials() && row.trials() <= MAX_TRIALS; trial++) {
            Optional<Double> availability = value(row, Metrics.AVAILABILITY, trial);
            if (availability.isPresent()) {
                boolean serves = value(row, Metrics.THROUGHPUT, trial).orElseThrow() > 0;
                boolean keepsLeader = value(row, Metrics.LEADER_CHANGES, trial).orElseThrow() == 0;
                trials.add(!serves ? STALLED : keepsLeader && availability.get() == 1 ? STEADY : CHURNING);
            }
        }
        return trials.stream().sorted().toList();
    }

    private static Optional<Double> value(Row row, Metric metric, int trial) {
        return row.measured(metric)
                .map(measured -> measured.detail().groups())
                .filter(groups -> trial < groups.n().size() && groups.n().get(trial) > 0)
                .map(groups -> groups.sum().get(trial));
    }
}
