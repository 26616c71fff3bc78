package io.quorumlab.internal.experiment;

import io.quorumlab.api.Nodes;
import io.quorumlab.internal.check.Violation;
import io.quorumlab.internal.linearizability.History;
import io.quorumlab.internal.search.FailureFile;
import io.quorumlab.internal.spec.NetworkSpec;
import io.quorumlab.internal.spec.TrialSpec;
import io.quorumlab.internal.spec.WorkloadSpec;
import io.quorumlab.internal.stats.Recorder;
import io.quorumlab.internal.stats.TrialSummary;
import io.quorumlab.internal.trial.TrialPlan;
import io.quorumlab.internal.trial.TrialResult;
import io.quorumlab.spi.Settings;
import java.io.Closeable;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The trials of one cell on their way into the results, the journal and the output folder. */
final class CellRun implements Closeable {
    private static final long WARM_UP_NANOS = 1_500_000_000;
    private static final int WARM_UP_OUTSTANDING = 16;

    private final Cell cell;
    private final String name;
    private final String fingerprint;
    private final Recorder.Tally tally;
    private final Workspace workspace;
    private final TrialJournal journal;
    private final boolean keepsHistories;
    private final Runner.Listener listener;
    private final Set<String> brokenRules = new HashSet<>();

    /** @param name tells its files from those of the run's other cells */
    CellRun(
            Cell cell,
            String name,
            String fingerprint,
            Recorder.Tally tally,
            Workspace workspace,
            boolean keepsHistories,
            Runner.Listener listener) {
        this.cell = cell;
        this.name = name;
        this.fingerprint = fingerprint;
        this.tally = tally;
        this.workspace = workspace;
        this.journal = workspace.journal(fingerprint);
        this.keepsHistories = keepsHistories;
        this.listener = listener;
    }

    Cell cell() {
        return cell;
    }

    /** The step that records a trial from the journal, or null if it has yet to run. Ask once for each trial, in order. */
    OrderedTasks.@Nullable Completion recall(int trial) throws IOException {
        TrialSummary kept = journal.recall(trial);
        return kept == null ? null : () -> record(kept, true);
    }

    /** Runs a trial, on any thread. */
    OrderedTasks.Completion run(int trial) throws IOException {
        TrialPlan plan = cell.plan(trial);
        TrialResult result = cell.runtime().run(plan);
        History history = result.history();
        if (keepsHistories && history != null) {
            workspace.saveHistory(fingerprint, trial, history);
        }
        TrialSummary summary = TrialSummary.of(trial, plan.seed(), result);
        String json = summary.toJson();
        return () -> {
            journal.keep(trial, json);
            record(summary, false);
        };
    }

    /** Has a worker run a trial. {@code credit} is told which one it was, as the trial is recorded. */
    Future<OrderedTasks.Completion> runOn(Workers workers, int trial, Consumer<String> credit) {
        return workers.start(cell, trial, keepsHistories).thenApply(finished -> () -> {
            String history = finished.history();
            if (history != null) {
                workspace.saveHistory(fingerprint, trial, history);
            }
            journal.keep(trial, finished.json());
            record(finished.summary(), false);
            credit.accept(finished.worker());
        });
    }

    /**
     * Gives the JIT compiler this protocol's work, under load and without delays, so that the protocol that happens to
     * run first isn't the one that pays. It is checked as any trial is, but not measured.
     */
    OrderedTasks.Completion warmUp() {
        TrialSpec spec = cell.spec().toBuilder()
                .leader(1)
                .until(TrialSpec.Until.DURATION)
                .ending(TrialSpec.Ending.STOP)
                .warmupNanos(0)
                .durationNanos(WARM_UP_NANOS)
                .timing(Settings.Timing.DEFAULT)
                .network(NetworkSpec.fixed(0))
                .workload(cell.spec().workload().toBuilder()
                        .load(new WorkloadSpec.ClosedLoop(WARM_UP_OUTSTANDING))
                        .beside(Nodes.NONE)
                        .build())
                .faults(List.of())
                .build();
        TrialPlan plan = new TrialPlan(cell.protocol(), cell.application(), spec, cell.seed(), false);
        Violation violation = cell.runtime().run(plan).violation();
        return () -> {
            if (violation != null) {
                save(plan, "warm-up", violation);
            }
        };
    }

    void publishHistories() throws IOException {
        for (int trial = 0; keepsHistories && trial < cell.trials(); trial++) {
            workspace.publishHistory(fingerprint, trial, name + "-trial-" + trial);
        }
    }

    @Override
    public void close() throws IOException {
        journal.close();
    }

    private void record(TrialSummary summary, boolean resumed) throws IOException {
        tally.add(summary);
        Violation violation = summary.violation();
        if (violation != null && brokenRules.add(violation.rule())) {
            save(cell.plan(summary.trial()), "trial-" + summary.trial(), violation);
        }
        if (summary.trial() == cell.trials() - 1) {
            journal.close();
        }
        listener.onTrial(cell, resumed);
    }

    private void save(TrialPlan plan, String trial, Violation violation) throws IOException {
        String origin = cell.isVirtual()
                ? ""
                : "# Seen on " + cell.runtime().name() + ". A replay is simulated, so its timing will differ.\n";
        String text = origin + new FailureFile(plan, violation.rule()).text();
        listener.onViolation(cell, violation, workspace.saveFailure(name + "-" + trial, text));
    }
}
