package io.quorumlab.internal.sim;

import io.quorumlab.api.Bytes;
import io.quorumlab.api.Nodes;
import io.quorumlab.api.Scheduler;
import io.quorumlab.internal.fault.Conditions;
import io.quorumlab.internal.fault.LinkCondition;
import io.quorumlab.internal.spec.TrialSpec;
import io.quorumlab.spi.Rng;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** The links between simulated nodes: keeps every two running processes connected whenever their wires allow. */
final class SimNetwork {
    private static final long MAX_REDIAL_NANOS = 20_000_000;

    private final Scheduler scheduler;
    private final TrialSpec spec;
    private final Rng random;
    private final IntFunction<@Nullable SimProcess> processes;
    private final Map<Integer, Pair> pairs = new TreeMap<>();
    private final Conditions conditions = new Conditions();

    /** Two machines, the lower id first. */
    private final class Pair {
        final SimLink up;
        final SimLink down;

        @Nullable
        SimConnection connection;

        boolean isDialling;

        Pair(int low, int high) {
            up = new SimLink(low, high, spec.network(), random.fork("from", low).fork("to", high));
            down = new SimLink(
                    high, low, spec.network(), random.fork("from", high).fork("to", low));
        }

        /** A founding cluster is connected at boot, so that a cold start measures the election and not a handshake. */
        void dial() {
            if (!isDialling && needsConnection()) {
                isDialling = true;
                long pause = up.random.between(
                        0, Math.min(MAX_REDIAL_NANOS, spec.timing().electionMinNanos() / 4));
                scheduler.after(scheduler.now() == 0 ? 0 : pause + up.drawDelay() + down.drawDelay(), this::connect);
            }
        }

        private void connect() {
            isDialling = false;
            SimProcess low = processes.apply(up.from);
            SimProcess high = processes.apply(up.to);
            if (low != null && high != null && needsConnection()) {
                connection = new SimConnection(SimNetwork.this, scheduler, low, high);
                connection.open();
            }
        }

        private boolean needsConnection() {
            return !up.isCut && !down.isCut && (connection == null || !connection.isHealthy());
        }
    }

    /** {@code processes} gives the running process of a node, if it has one. */
    SimNetwork(Scheduler scheduler, TrialSpec spec, Rng random, IntFunction<@Nullable SimProcess> processes) {
        this.scheduler = scheduler;
        this.spec = spec;
        this.random = random;
        this.processes = processes;
    }

    void started(int node, long running) {
        Nodes.forEach(Nodes.without(running, node), peer -> pair(node, peer).dial());
    }

    void stopped(int node, long running, boolean losesPower) {
        Nodes.forEach(Nodes.without(running, node), peer -> {
            SimConnection connection = pair(node, peer).connection;
            if (connection != null && losesPower) {
                connection.powerLost(node);
            } else if (connection != null) {
                connection.closeFrom(node);
            }
        });
    }

    void setCut(int from, int to, boolean cut) {
        wire(from, to).isCut = cut;
        Pair pair = pair(from, to);
        if (!cut) {
            if (pair.connection != null) {
                pair.connection.resumeFrom(from);
            }
            pair.dial();
        }
    }

    boolean isCut(int from, int to) {
        return from != Nodes.NONE && to != Nodes.NONE && from != to && wire(from, to).isCut;
    }

    void reset(int from, int to, boolean oneEnd) {
        Pair pair = pair(from, to);
        if (pair.connection != null) {
            pair.connection.reset(from, oneEnd);
            pair.dial();
        }
    }

    void overflowed(SimConnection connection, int from, int to) {
        connection.reset(from, true);
        pair(from, to).dial();
    }

    Conditions conditions() {
        return conditions;
    }

    /** How often the receiver on a busy link is shown that bytes are arriving. */
    long readNanos() {
        return Math.max(1, spec.timing().heartbeatNanos() / 2);
    }

    SimLink wire(int from, int to) {
        return from < to ? pair(from, to).up : pair(from, to).down;
    }

    /** Draws an unreliable link's mischief, and says whether the frame has been taken off its connection. */
    boolean isMislaid(SimLink wire, Bytes frame) {
        if (wire.random.chance(conditions.get(wire.from, wire.to, LinkCondition.DUPLICATE))) {
            stray(wire, frame);
        }
        if (wire.random.chance(conditions.get(wire.from, wire.to, LinkCondition.REORDER))) {
            stray(wire, frame);
            return true;
        }
        return wire.random.chance(conditions.get(wire.from, wire.to, LinkCondition.DROP));
    }

    /** Mostly a little late, and now and then late enough to meet a later election, connection or life. */
    private void stray(SimLink wire, Bytes frame) {
        long latest = wire.random.chance(0.25)
                ? 3 * spec.timing().electionMaxNanos()
                : spec.timing().heartbeatNanos();
        scheduler.after(wire.drawDelay() + wire.random.between(0, latest), () -> {
            SimProcess receiver = processes.apply(wire.to);
            if (receiver != null && !wire.isCut) {
                receiver.message(() -> {
                    if (receiver.connections[wire.from] != null) {
                        receiver.server().onFrame(wire.from, frame);
                    }
                });
            }
        });
    }

    private Pair pair(int a, int b) {
        int low = Math.min(a, b);
        int high = Math.max(a, b);
        return pairs.computeIfAbsent(low * Nodes.SLOTS + high, key -> new Pair(low, high));
    }
}
