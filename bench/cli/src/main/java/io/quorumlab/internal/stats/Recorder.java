package io.quorumlab.internal.stats;

import io.quorumlab.internal.trial.TrialPlan;
import io.quorumlab.spi.Metric;
import java.io.IOException;
import java.io.Writer;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Gathers one run, on one thread at a time. Rows may be interleaved, but each takes its trials in order. */
public final class Recorder {
    private final TrialsCsv csv;
    private final List<Results.Experiment> experiments = new ArrayList<>();
    private final Map<String, ProtocolInfo> protocols = new LinkedHashMap<>();
    private final List<Tally> tallies = new ArrayList<>();
    private double simulatedSeconds;

    /**
     * @param trialsCsv gets a line for each trial as it is added; the caller closes it
     * @param added the metrics that the protocols and applications of all rows add
     */
    public Recorder(Writer trialsCsv, List<Metric> added) throws IOException {
        csv = new TrialsCsv(trialsCsv, added);
    }

    public void experiment(Results.Experiment experiment) {
        experiments.add(experiment);
    }

    /** Declares a row. Results list rows in this order, whatever the order in which they run. */
    public Tally row(RowKey key, TrialPlan plan, boolean virtual, long plannedTrials) {
        protocols.computeIfAbsent(key.protocol(), unused -> ProtocolInfo.of(plan.protocol()));
        Tally tally = new Tally(key, Row.Conditions.of(plan.spec(), virtual), plan.addedMetrics(), plannedTrials);
        tallies.add(tally);
        return tally;
    }

    /**
     * The results so far. Rows without a trial are left out, and the run is marked incomplete if any row is short.
     *
     * @param command runs it all again
     * @param workers on a grid, the trials that each worker finished
     */
    public Results finish(String command, double wallSeconds, int threads, Map<String, Long> workers) {
        Results.Run run = new Results.Run(
                Json.rounded(simulatedSeconds, 9),
                Json.rounded(wallSeconds, 6),
                Instant.now().truncatedTo(ChronoUnit.SECONDS).toString(),
                threads,
                tallies.stream().allMatch(tally -> tally.added == tally.planned),
                command,
                new TreeMap<>(workers));
        return new Results(
                Results.FORMAT,
                Results.Environment.here(),
                run,
                List.copyOf(experiments),
                List.copyOf(protocols.values()),
                tallies.stream()
                        .filter(tally -> tally.added > 0)
                        .map(Tally::toRow)
                        .toList());
    }

    /** One row's trials. It holds a few megabytes from its first trial to its last, and kilobytes after. */
    public final class Tally {
        private final RowKey key;
        private final boolean virtual;
        private final long planned;
        private @Nullable Accumulator accumulator;
        private @Nullable Row finished;
        private long added;
        private long lastTrial = -1;

        private Tally(RowKey key, Row.Conditions conditions, List<Metric> addedMetrics, long planned) {
            this.key = key;
            this.planned = planned;
            virtual = conditions.virtual();
            accumulator = new Accumulator(key, conditions, addedMetrics);
        }

        /** Adds the next trial. Order matters, because sums of doubles depend on it. */
        public void add(TrialSummary summary) throws IOException {
            if (accumulator == null || summary.trial() <= lastTrial) {
                throw new IllegalStateException("trial " + summary.trial() + " of " + key + " is out of order");
            }
            lastTrial = summary.trial();
            accumulator.add(summary);
            if (virtual) {
                simulatedSeconds += summary.elapsedNanos() / 1e9;
            }
            if (++added == planned) {
                finished = accumulator.toRow();
                accumulator = null;
            }
            csv.write(key, summary);
        }

        private Row toRow() {
            return accumulator == null ? Objects.requireNonNull(finished) : accumulator.toRow();
        }
    }
}
