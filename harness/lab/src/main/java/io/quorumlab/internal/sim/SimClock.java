package io.quorumlab.internal.sim;

/** One machine's monotonic clock: it has an origin of its own, and may run fast or slow. */
public final class SimClock {
    /** Covers what {@link #trueTimeOf} and {@link #now} each round off. */
    private static final long ROUNDING_NANOS = 2;

    /** Run after a change, which makes the true times of all deadlines wrong. */
    Runnable onChange = () -> {};

    private final EventQueue events;
    private long trueBase;
    private long localBase;
    private double rate = 1;

    public SimClock(EventQueue events, long origin) {
        this.events = events;
        this.localBase = origin;
    }

    public long now() {
        long elapsed = events.now() - trueBase;
        return localBase + (rate == 1 ? elapsed : (long) (elapsed * rate));
    }

    /** The true time, rounded down, at which this clock reaches {@code local} if its rate stays as it is. */
    public long trueTimeOf(long local) {
        return trueBase + (rate == 1 ? local - localBase : (long) ((local - localBase) / rate));
    }

    /** A true time by which it has certainly reached {@code local}. */
    long trueTimePast(long local) {
        return trueTimeOf(local) + (rate == 1 ? 0 : ROUNDING_NANOS);
    }

    public void setRate(double newRate) {
        set(now(), newRate);
    }

    public void jump(long nanos) {
        set(now() + nanos, rate);
    }

    private void set(long local, double newRate) {
        localBase = local;
        trueBase = events.now();
        rate = newRate;
        onChange.run();
    }
}
