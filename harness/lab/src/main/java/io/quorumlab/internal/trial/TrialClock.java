package io.quorumlab.internal.trial;

import io.quorumlab.api.Scheduler;

/** A trial's own time, which starts later than its runtime's when it first waits for a leader. */
public final class TrialClock {
    private final Scheduler scheduler;
    private final long warmupNanos;
    private long origin;
    private boolean hasStarted;
    private long endNanos = Long.MAX_VALUE;

    public TrialClock(Scheduler scheduler, long warmupNanos) {
        this.scheduler = scheduler;
        this.warmupNanos = warmupNanos;
        this.origin = scheduler.now();
    }

    public static double millis(long nanos) {
        return nanos / 1e6;
    }

    public void start() {
        origin = scheduler.now();
        hasStarted = true;
    }

    /** Ends the time in which operations are scheduled and faults strike. Those under way may still finish. */
    public void end() {
        endNanos = now();
    }

    public long now() {
        return scheduler.now() - origin;
    }

    /** The runtime's time at which this clock read zero. */
    public long origin() {
        return origin;
    }

    public long warmupNanos() {
        return warmupNanos;
    }

    public long endNanos() {
        return Math.min(endNanos, now());
    }

    public boolean hasStarted() {
        return hasStarted;
    }

    public boolean isRunning() {
        return hasStarted && endNanos == Long.MAX_VALUE;
    }

    /** Whether something that began at this time is measured. */
    public boolean isMeasured(long nanos) {
        return hasStarted && nanos >= warmupNanos && nanos <= endNanos;
    }

    /** Runs an action at a time on this clock, whether or not the trial has ended by then. */
    public void evenAfterEnd(long nanos, Runnable action) {
        scheduler.at(origin + nanos, action);
    }

    /** Runs an action at a time on this clock, unless the trial has ended by then. */
    public void at(long nanos, Runnable action) {
        scheduler.at(origin + nanos, () -> {
            if (isRunning()) {
                action.run();
            }
        });
    }
}
