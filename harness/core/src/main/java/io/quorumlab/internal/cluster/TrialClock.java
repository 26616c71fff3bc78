package io.quorumlab.internal.cluster;

import io.quorumlab.api.Scheduler;

/** A trial's own time, which starts later than its runtime's when it first waits for a leader. */
final class TrialClock {
    private final Scheduler scheduler;
    private final long warmupNanos;
    private long origin;
    private boolean hasStarted;
    private long endNanos = Long.MAX_VALUE;

    TrialClock(Scheduler scheduler, long warmupNanos) {
        this.scheduler = scheduler;
        this.warmupNanos = warmupNanos;
        this.origin = scheduler.now();
    }

    static double millis(long nanos) {
        return nanos / 1e6;
    }

    void start() {
        origin = scheduler.now();
        hasStarted = true;
    }

    /** Ends the time in which operations are scheduled and faults strike. Those under way may still finish. */
    void end() {
        endNanos = now();
    }

    long now() {
        return scheduler.now() - origin;
    }

    /** The runtime's time at which this clock read zero. */
    long origin() {
        return origin;
    }

    long warmupNanos() {
        return warmupNanos;
    }

    long endNanos() {
        return Math.min(endNanos, now());
    }

    boolean hasStarted() {
        return hasStarted;
    }

    boolean isRunning() {
        return hasStarted && endNanos == Long.MAX_VALUE;
    }

    /** Whether something that began at this time is measured. */
    boolean isMeasured(long nanos) {
        return hasStarted && nanos >= warmupNanos && nanos <= endNanos;
    }

    /** Runs an action at a time on this clock, whether or not the trial has ended by then. */
    void evenAfterEnd(long nanos, Runnable action) {
        scheduler.at(origin + nanos, action);
    }

    /** Runs an action at a time on this clock, unless the trial has ended by then. */
    void at(long nanos, Runnable action) {
        scheduler.at(origin + nanos, () -> {
            if (isRunning()) {
                action.run();
            }
        });
    }
}
