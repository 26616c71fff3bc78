package io.quorumlab.internal.sim;

import io.quorumlab.internal.spec.NetworkSpec;
import io.quorumlab.spi.Rng;

/** One direction between two machines. It outlasts the connections that run over it. */
final class SimLink {
    final int from;
    final int to;
    final Rng random;
    boolean isCut;

    private final NetworkSpec network;
    private long freeAt;
    private long lastArrival;

    SimLink(int from, int to, NetworkSpec network, Rng random) {
        this.from = from;
        this.to = to;
        this.network = network;
        this.random = random;
    }

    long drawDelay() {
        return network.drawNanos(from, to, random);
    }

    long nanosFor(int bytes) {
        return network.wireNanos(bytes);
    }

    /** When the last byte that it has been given leaves the sender. */
    long freeAt() {
        return freeAt;
    }

    long lastArrival() {
        return lastArrival;
    }

    /** When a frame that is sent now arrives: never before the one ahead of it. */
    long arrival(long now, int bytes) {
        freeAt = Math.max(freeAt, now) + nanosFor(bytes);
        lastArrival = Math.max(lastArrival, freeAt + drawDelay());
        return lastArrival;
    }

    /** A new connection doesn't wait behind the retransmissions of an old one. */
    void clear() {
        freeAt = 0;
        lastArrival = 0;
    }
}
