package io.quorumlab.internal.vertx;

/** A machine's monotonic clock, which keeps true time unless a trial makes it drift. Safe for any thread. */
public final class NodeClock {
    private long since;
    private long readingThen;
    private double rate = 1;

    synchronized long now() {
        return readingAt(Loop.trueNanos());
    }

    /** When the clock will show {@code reading}, if it keeps its rate. */
    synchronized long trueNanosAt(long reading) {
        return (long) Math.ceil(since + (reading - readingThen) / rate);
    }

    public synchronized void setRate(double newRate) {
        long nanos = Loop.trueNanos();
        readingThen = readingAt(nanos);
        since = nanos;
        rate = newRate;
    }

    private long readingAt(long nanos) {
        return readingThen + (long) ((nanos - since) * rate);
    }
}
