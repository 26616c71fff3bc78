package io.quorumlab.internal.trial.inject;

import io.quorumlab.api.MembershipChange;
import io.quorumlab.api.Nodes;
import io.quorumlab.internal.fault.NodeCondition;
import io.quorumlab.internal.trial.ClusterState;
import io.quorumlab.internal.trial.TrialClock;
import io.quorumlab.internal.trial.TrialContext;
import java.util.Locale;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.function.IntConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Turns faults on nodes into {@link FaultEffect}s. Each is empty if it would touch no node. */
final class NodeFaults {
    private final ClusterState cluster;
    private final Operator operator;

    NodeFaults(TrialContext context, Operator operator) {
        this.cluster = context.cluster();
        this.operator = operator;
    }

    Optional<FaultEffect> stop(long targets, boolean losesPower) {
        long nodes = targets & cluster.running();
        return each(losesPower ? "crash" : "kill", nodes, node -> cluster.stop(node, losesPower), () -> restart(nodes));
    }

    Optional<FaultEffect> restart(long targets) {
        return each("restart", targets & cluster.started() & ~cluster.running(), cluster::start, null);
    }

    Optional<FaultEffect> pause(long targets) {
        long nodes = targets & cluster.running() & ~cluster.paused();
        return each("pause", nodes, node -> cluster.setPaused(node, true), () -> resume(nodes));
    }

    Optional<FaultEffect> resume(long targets) {
        return each("resume", targets & cluster.paused(), node -> cluster.setPaused(node, false), null);
    }

    Optional<FaultEffect> slowDisk(long nodes, long extraNanos) {
        String verb = extraNanos == 0
                ? "restore the disk of"
                : "add " + TrialClock.millis(extraNanos) + " ms to each sync of";
        return each(
                verb,
                nodes,
                node -> cluster.set(node, NodeCondition.EXTRA_SYNC_NANOS, (double) extraNanos),
                () -> slowDisk(nodes, 0));
    }

    Optional<FaultEffect> clockRate(long nodes, double rate) {
        String verb = String.format(Locale.ROOT, "set the clock rate to %.3f on", rate);
        return each(verb, nodes, node -> cluster.set(node, NodeCondition.CLOCK_RATE, rate), () -> clockRate(nodes, 1));
    }

    Optional<FaultEffect> transfer(long targets) {
        return each(
                "transfer to",
                Long.lowestOneBit(targets & cluster.started()),
                node -> operator.transfer(node, true),
                null);
    }

    Optional<FaultEffect> reconfigure(long addVoters, long addLearners, long removed) {
        long remove = removed & ~addVoters & ~addLearners;
        StringJoiner what = new StringJoiner(", ");
        if (addVoters != 0) {
            what.add("add " + Nodes.names(addVoters));
        }
        if (addLearners != 0) {
            what.add("add as learners " + Nodes.names(addLearners));
        }
        if (remove != 0) {
            what.add("remove " + Nodes.names(remove));
        }
        MembershipChange change = new MembershipChange(addVoters, addLearners, remove);
        return what.length() == 0
                ? Optional.empty()
                : Optional.of(new FaultEffect(what.toString(), () -> operator.reconfigure(change), null));
    }

    private static Optional<FaultEffect> each(
            String verb, long nodes, IntConsumer action, @Nullable Supplier<Optional<FaultEffect>> undo) {
        return nodes == 0
                ? Optional.empty()
                : Optional.of(
                        new FaultEffect(verb + " " + Nodes.names(nodes), () -> Nodes.forEach(nodes, action), undo));
    }
}
