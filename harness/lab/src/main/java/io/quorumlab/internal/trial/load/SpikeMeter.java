package io.quorumlab.internal.trial.load;

import io.quorumlab.internal.fault.Fault;
import io.quorumlab.internal.trial.ClientContext;
import io.quorumlab.internal.trial.Metrics;
import java.util.TreeMap;

/**
 * Measures how long after a spike operations go on missing their deadline. The cluster has recovered at its last miss,
 * but that is known only once it has gone on to serve for a whole deadline without another.
 */
final class SpikeMeter {
    private final ClientContext context;
    private final long deadlineNanos;

    /** How many operations are under way, by when they were due. */
    private final TreeMap<Long, Integer> open = new TreeMap<>();

    private final boolean hasSpikes;
    private boolean isRecovering;
    private long spikeEndNanos;
    private long lastMissNanos;

    SpikeMeter(ClientContext context) {
        this.context = context;
        this.deadlineNanos = context.spec().workload().deadlineNanos();
        this.hasSpikes = context.spec().faults().stream().anyMatch(step -> step.fault() instanceof Fault.Spike);
    }

    /** The load is back to normal. */
    void begin() {
        isRecovering = true;
        spikeEndNanos = context.clock().now();
        lastMissNanos = spikeEndNanos;
    }

    /** Counts a recovery that is cut short, by another spike or by the trial's end, as censored. */
    void interrupt() {
        context.measurements().censor(Metrics.SPIKE_RECOVERY_MS, isRecovering ? 1 : 0);
        isRecovering = false;
    }

    void scheduled(long dueNanos) {
        if (hasSpikes) {
            open.merge(dueNanos, 1, Integer::sum);
        }
    }

    void ended(long dueNanos, boolean isAnswered) {
        if (hasSpikes) {
            open.computeIfPresent(dueNanos, (due, count) -> count == 1 ? null : count - 1);
        }
        // Once arrivals have stopped, any backlog drains, and that is no recovery.
        if (!isRecovering || !context.clock().isRunning()) {
            return;
        }
        long now = context.clock().now();
        if (!isAnswered || now - dueNanos > deadlineNanos) {
            lastMissNanos = now;
        } else if (now - lastMissNanos >= deadlineNanos && (open.isEmpty() || now - open.firstKey() <= deadlineNanos)) {
            context.measurements().addNanos(Metrics.SPIKE_RECOVERY_MS, lastMissNanos - spikeEndNanos);
            isRecovering = false;
        }
    }
}
