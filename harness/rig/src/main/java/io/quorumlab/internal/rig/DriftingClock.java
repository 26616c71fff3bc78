package io.quorumlab.internal.rig;

import io.quorumlab.api.Bytes;
import io.quorumlab.internal.host.Disk;
import io.quorumlab.internal.host.Host;
import io.quorumlab.internal.vertx.Loop;

/** A machine's monotonic clock, which keeps true time until a trial changes its rate. Safe for any thread. */
final class DriftingClock {
    private long since;
    private long readingThen;
    private double rate = 1;

    /** {@code host} as a node that reads this clock sees it. */
    Host on(Host host) {
        return new Host() {
            @Override
            public long now() {
                return reading();
            }

            @Override
            public void wakeAt(long reading) {
                host.wakeAt(trueNanosAt(reading));
            }

            @Override
            public void send(int peer, Bytes frame) {
                host.send(peer, frame);
            }

            @Override
            public Disk disk() {
                return host.disk();
            }
        };
    }

    synchronized long reading() {
        return readingAt(Loop.trueNanos());
    }

    /** When the clock will show {@code reading}, if it keeps its rate. */
    synchronized long trueNanosAt(long reading) {
        return (long) Math.ceil(since + (reading - readingThen) / rate);
    }

    synchronized void setRate(double newRate) {
        long nanos = Loop.trueNanos();
        readingThen = readingAt(nanos);
        since = nanos;
        rate = newRate;
    }

    private long readingAt(long nanos) {
        return readingThen + (long) ((nanos - since) * rate);
    }
}
