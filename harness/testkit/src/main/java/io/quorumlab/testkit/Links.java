package io.quorumlab.testkit;

import io.quorumlab.api.Bytes;
import io.quorumlab.api.Nodes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The connections of a scenario and the messages on them. A message stays here until the script delivers or drops it,
 * or its connection is replaced.
 */
final class Links {
    private final ScenarioLog journal;
    private final boolean ordered;
    private final IntFunction<ScriptedNode> nodes;
    private final List<Envelope<?>> sent = new ArrayList<>();
    private final List<Envelope<?>> inFlight = new ArrayList<>();
    private final List<Hold> holds = new ArrayList<>();

    // For each node, a set of peers.
    private final long[] seenUp = new long[Nodes.SLOTS];
    private final long[] carriesTo = new long[Nodes.SLOTS];
    private final long[] cutTo = new long[Nodes.SLOTS];

    Links(ScenarioLog journal, boolean ordered, IntFunction<ScriptedNode> nodes) {
        this.journal = journal;
        this.ordered = ordered;
        this.nodes = nodes;
    }

    List<Envelope<?>> sent() {
        return sent;
    }

    List<Envelope<?>> inFlight() {
        return inFlight;
    }

    void send(int from, int to, Object message, Bytes frame) {
        Envelope<?> envelope = new Envelope<>(sent.size() + 1, from, to, message, frame);
        sent.add(envelope);
        boolean carried = Nodes.contains(carriesTo[from], to);
        journal.note(carried ? "    sent" : "    sent into a broken connection", envelope);
        if (carried) {
            inFlight.add(envelope);
        }
    }

    boolean carries(int from, int to) {
        return Nodes.contains(carriesTo[from], to) && !Nodes.contains(cutTo[from], to);
    }

    Hold hold(Messages<?> messages) {
        Hold hold = new Hold(messages);
        holds.add(hold);
        return hold;
    }

    /** The oldest of {@code messages} that nothing keeps back: no hold, cut or earlier message on an ordered link. */
    @Nullable
    Envelope<?> nextFree(Messages<?> messages) {
        long[] blocked = new long[Nodes.SLOTS];
        for (Envelope<?> envelope : inFlight) {
            if (!Nodes.contains(blocked[envelope.from()], envelope.to())) {
                if (obstacle(envelope) == null && messages.matches(envelope) && !isHeld(envelope)) {
                    return envelope;
                }
                blocked[envelope.from()] |= ordered ? Nodes.of(envelope.to()) : 0;
            }
        }
        return null;
    }

    /**
     * Takes {@code envelope} off its link for delivery, after whatever has to arrive before it.
     *
     * @throws IllegalStateException if the link can't deliver it now
     */
    List<Envelope<?>> takeThrough(Envelope<?> envelope) {
        String obstacle = obstacle(envelope);
        if (obstacle != null) {
            throw new IllegalStateException("can't deliver " + envelope + ": " + obstacle);
        }
        List<Envelope<?>> taken = new ArrayList<>();
        for (Envelope<?> ahead : inFlight) {
            if (ordered && isOnSameLink(ahead, envelope) && ahead.id() < envelope.id()) {
                if (isHeld(ahead)) {
                    throw new IllegalStateException(
                            "can't deliver " + envelope + ": the link is ordered, and " + ahead + " is held");
                }
                taken.add(ahead);
            }
        }
        taken.add(envelope);
        inFlight.removeAll(taken);
        return taken;
    }

    /** Why the link can't deliver this now, if it can't. */
    @Nullable
    String obstacle(Envelope<?> envelope) {
        if (Nodes.contains(cutTo[envelope.from()], envelope.to())) {
            return "the link is cut";
        }
        if (!Nodes.contains(seenUp[envelope.to()], envelope.from())) {
            return "the receiver has no connection to the sender";
        }
        return nodes.apply(envelope.to()).isPaused() ? "the receiver is paused" : null;
    }

    /** An ordered link has no gaps, so there the rest of the connection's traffic in that direction is lost too. */
    void drop(Envelope<?> envelope) {
        lose(other -> ordered ? isOnSameLink(other, envelope) && other.id() >= envelope.id() : other.equals(envelope));
        if (ordered) {
            carriesTo[envelope.from()] = Nodes.without(carriesTo[envelope.from()], envelope.to());
        }
    }

    <T> Envelope<T> duplicate(Envelope<T> envelope) {
        if (ordered) {
            throw new IllegalStateException("an ordered link never duplicates a message");
        }
        Envelope<T> copy =
                new Envelope<>(sent.size() + 1, envelope.from(), envelope.to(), envelope.message(), envelope.frame());
        sent.add(copy);
        inFlight.add(copy);
        journal.note("duplicate of #" + envelope.id() + ":", copy);
        return copy;
    }

    void setCut(int from, int to, boolean cut) {
        cutTo[from] = cut ? cutTo[from] | Nodes.of(to) : Nodes.without(cutTo[from], to);
    }

    void healAll() {
        Arrays.fill(cutTo, 0);
    }

    private boolean isCut(int one, int other) {
        return Nodes.contains(cutTo[one], other) || Nodes.contains(cutTo[other], one);
    }

    /** Breaks the connection. Only {@code end} notices. */
    void breakAt(int end, int peer) {
        carriesTo[end] = Nodes.without(carriesTo[end], peer);
        carriesTo[peer] = Nodes.without(carriesTo[peer], end);
        lose(envelope -> (isBetween(envelope, end, peer) || isBetween(envelope, peer, end)) && !survives(envelope));
        if (Nodes.contains(seenUp[end], peer)) {
            seenUp[end] = Nodes.without(seenUp[end], peer);
            nodes.apply(end).input(server -> server.onPeerDown(peer));
        }
    }

    /** The process is gone and nobody is told. What it had sent may still arrive. */
    void silence(int node) {
        seenUp[node] = 0;
        carriesTo[node] = 0;
        for (int peer = 1; peer < Nodes.SLOTS; peer++) {
            carriesTo[peer] = Nodes.without(carriesTo[peer], node);
        }
        lose(envelope -> envelope.to() == node && !survives(envelope));
    }

    /** Gives the two a new connection, unless the one they have is whole or something stands in the way. */
    void connect(int one, int other) {
        boolean whole = Nodes.contains(carriesTo[one], other) && Nodes.contains(carriesTo[other], one);
        if (one == other || whole || isCut(one, other) || !isRunning(one) || !isRunning(other)) {
            return;
        }
        breakAt(one, other);
        breakAt(other, one);
        journal.note(Nodes.name(one), "and", Nodes.name(other), "connect");
        seenUp[one] |= Nodes.of(other);
        seenUp[other] |= Nodes.of(one);
        carriesTo[one] |= Nodes.of(other);
        carriesTo[other] |= Nodes.of(one);
        nodes.apply(one).input(server -> server.onPeerUp(other));
        nodes.apply(other).input(server -> server.onPeerUp(one));
    }

    private boolean isRunning(int node) {
        return nodes.apply(node).isUp() && !nodes.apply(node).isPaused();
    }

    /** An unreliable link may deliver across connections, which a script asks for by holding the message. */
    private boolean survives(Envelope<?> envelope) {
        return !ordered && isHeld(envelope);
    }

    private boolean isHeld(Envelope<?> envelope) {
        return holds.stream().anyMatch(hold -> hold.keeps(envelope));
    }

    private void lose(Predicate<Envelope<?>> lost) {
        inFlight.stream().filter(lost).forEach(envelope -> journal.note("    lost", envelope));
        inFlight.removeIf(lost);
    }

    private static boolean isOnSameLink(Envelope<?> first, Envelope<?> second) {
        return isBetween(first, second.from(), second.to());
    }

    private static boolean isBetween(Envelope<?> envelope, int from, int to) {
        return envelope.from() == from && envelope.to() == to;
    }
}
