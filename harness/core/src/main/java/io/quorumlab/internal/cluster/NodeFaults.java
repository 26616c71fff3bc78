package io.quorumlab.internal.cluster;

import io.quorumlab.api.MembershipChange;
import io.quorumlab.api.Nodes;
import java.util.Locale;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.function.IntConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Turns faults on nodes into {@link Effect}s. Each is empty if it would touch no node. */
final class NodeFaults {
    private final Roster roster;
    private final Operator operator;

    NodeFaults(Stage stage, Operator operator) {
        this.roster = stage.roster();
        this.operator = operator;
    }

    Optional<Effect> stop(long targets, boolean losesPower) {
        long nodes = targets & roster.running();
        return each(losesPower ? "crash" : "kill", nodes, node -> roster.stop(node, losesPower), () -> restart(nodes));
    }

    Optional<Effect> restart(long targets) {
        return each("restart", targets & roster.started() & ~roster.running(), roster::start, null);
    }

    Optional<Effect> pause(long targets) {
        long nodes = targets & roster.running() & ~roster.paused();
        return each("pause", nodes, node -> roster.setPaused(node, true), () -> resume(nodes));
    }

    Optional<Effect> resume(long targets) {
        return each("resume", targets & roster.paused(), node -> roster.setPaused(node, false), null);
    }

    Optional<Effect> slowDisk(long nodes, long extraNanos) {
        String verb = extraNanos == 0
                ? "restore the disk of"
                : "add " + TrialClock.millis(extraNanos) + " ms to each sync of";
        return each(verb, nodes, node -> roster.setExtraSyncNanos(node, extraNanos), () -> slowDisk(nodes, 0));
    }

    Optional<Effect> clockRate(long nodes, double rate) {
        String verb = String.format(Locale.ROOT, "set the clock rate to %.3f on", rate);
        return each(verb, nodes, node -> roster.setClockRate(node, rate), () -> clockRate(nodes, 1));
    }

    Optional<Effect> transfer(long targets) {
        return each(
                "transfer to",
                Long.lowestOneBit(targets & roster.started()),
                node -> operator.transfer(node, true),
                null);
    }

    Optional<Effect> reconfigure(long addVoters, long addLearners, long removed) {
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
                : Optional.of(new Effect(what.toString(), () -> operator.reconfigure(change), null));
    }

    private static Optional<Effect> each(
            String verb, long nodes, IntConsumer action, @Nullable Supplier<Optional<Effect>> undo) {
        return nodes == 0
                ? Optional.empty()
                : Optional.of(new Effect(verb + " " + Nodes.names(nodes), () -> Nodes.forEach(nodes, action), undo));
    }
}
