package io.quorumlab.internal.sim;

import io.quorumlab.api.Scheduler;

/** One machine's monotonic clock: it has an origin of its own, and may run fast or slow. */
final class SimClock {
    private final Scheduler scheduler;
    private long trueBase;
    private long localBase;
    private double rate = 1;

    SimClock(Scheduler scheduler, long origin) {
        this.scheduler = scheduler;
        this.localBase = origin;
    }

    long now() {
        long elapsed = scheduler.now() - trueBase;
        return localBase + (rate == 1 ? elapsed : (long) (elapsed * rate));
    }

    /** A true time by which this clock has reached {@code local}, if its rate stays as it is. */
    long trueTimeOf(long local) {
        return trueBase + (rate == 1 ? local - localBase : (long) ((local - localBase) / rate) + 2);
    }

    void setRate(double newRate) {
        localBase = now();
        trueBase = scheduler.now();
        rate = newRate;
    }
}
