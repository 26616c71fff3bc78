package io.quorumlab.internal.cluster;

import io.quorumlab.api.Membership;
import io.quorumlab.api.Nodes;
import io.quorumlab.internal.spec.TrialSpec;
import java.util.List;

/** What may be expected of a cluster under the faults now in force: whether it can serve, and how soon. */
final class Health {
    /** A node whose clock is off by more than this factor can't keep the protocol's timeouts, and counts as failed. */
    private static final double MAX_CLOCK_ERROR = 1.5;

    private final Stage stage;
    private final TrialSpec spec;
    private final Roster roster;

    Health(Stage stage) {
        this.stage = stage;
        this.spec = stage.spec();
        this.roster = stage.roster();
    }

    /**
     * Whether some voter has working links to a quorum of working nodes, all of which the clients reach. During a change
     * of members it needs a quorum of the old and of the new, since protocols differ in when a change takes effect.
     */
    boolean hasQuorum() {
        long working = working();
        List<Membership> written = roster.everWritten();
        List<Membership> inPlay = written.subList(Math.max(0, written.indexOf(roster.membership())), written.size());
        long voters = working & roster.membership().allVoters();
        for (int node = Nodes.first(voters); node != Nodes.NONE; node = Nodes.next(voters, node)) {
            long linked = working & roster.neighbours(node);
            if (inPlay.stream().allMatch(membership -> stage.isProgressQuorum(linked, membership))) {
                return roster.dropChance() < 1;
            }
        }
        return false;
    }

    /** The nodes on which a client may waste a try. */
    int failedNodes() {
        return Nodes.count(roster.started() & ~working());
    }

    /** One commit of a command this long, with nothing queued, on the slowest link and disk. */
    long commitNanos(int bytes) {
        return stage.commitNanos()
                + extraSyncNanos()
                + spec.network().wireNanos(bytes)
                + 2L * Nodes.count(roster.started()) * spec.messageCostNanos();
    }

    /** How long this many commands, all waiting at once, can hold up the first answer. */
    long queueNanos(long commands, int bytesEach) {
        long bytes = Math.min(commands * bytesEach, spec.window().bytes());
        return spec.network().wireNanos((int) bytes) + commands * spec.messageCostNanos();
    }

    /** What the slowest running node's disk adds to a sync. */
    long extraSyncNanos() {
        long slowest = 0;
        long running = roster.running();
        for (int node = Nodes.first(running); node != Nodes.NONE; node = Nodes.next(running, node)) {
            slowest = Math.max(slowest, roster.extraSyncNanos(node));
        }
        return slowest;
    }

    /** Stretches a time by the tries that it takes to get two round trips through links that drop messages. */
    long withDrops(long nanos) {
        return (long) (nanos / StrictMath.pow(1 - roster.dropChance(), 4));
    }

    private long working() {
        int beside = spec.workload().beside();
        long up = roster.recovered() & ~roster.paused();
        long working = beside == Nodes.NONE ? up : up & roster.neighbours(beside);
        for (int node = Nodes.first(up); node != Nodes.NONE; node = Nodes.next(up, node)) {
            double rate = roster.clockRate(node);
            working = Math.max(rate, 1 / rate) > MAX_CLOCK_ERROR ? Nodes.without(working, node) : working;
        }
        return working;
    }
}
