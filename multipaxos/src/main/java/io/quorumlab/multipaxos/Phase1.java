package io.quorumlab.multipaxos;

import io.quorumlab.api.Nodes;
import io.quorumlab.multipaxos.Message.Prepare;
import io.quorumlab.multipaxos.Message.Promise;
import io.quorumlab.multipaxos.Message.Reading;
import io.quorumlab.multipaxos.Message.Vote;
import io.quorumlab.spi.Entry;
import io.quorumlab.spi.ReplicaContext;
import java.util.List;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * One ballot's promises, and the highest vote that they report for each slot. It lasts into the leadership, since a new
 * configuration's voters must be asked too. Throughout, {@code firstSlot} is the first slot that the proposer has neither
 * learned nor proposed in.
 */
final class Phase1 {
    private final ReplicaContext<Message> context;
    private final Acceptor acceptor;
    private final long ballot;
    private final long successorOf;

    private final TreeMap<Long, Entry> highestVotes = new TreeMap<>();
    private final long[] pagedThrough = new long[Nodes.SLOTS];
    private final long[] compactedThrough = new long[Nodes.SLOTS];
    private final long[] askAgainAt = new long[Nodes.SLOTS];
    private long asked;
    private long reported;

    Phase1(Server server, long ballot, long successorOf) {
        this.context = server.context;
        this.acceptor = server.acceptor;
        this.ballot = ballot;
        this.successorOf = successorOf;
    }

    long ballot() {
        return ballot;
    }

    boolean isHandover() {
        return successorOf != Ballot.NONE;
    }

    /** Whether a leader is handing over to itself, to get above what a minority has promised. */
    boolean isRenewal() {
        return Ballot.proposer(successorOf) == context.self();
    }

    /** The acceptors that have promised and sent their last page. */
    long reported() {
        return reported;
    }

    /** Asks each of {@code acceptors} for its next page, unless it has reported or an answer is still awaited. */
    void solicit(long acceptors, long firstSlot) {
        long wanted = acceptors & ~reported;
        for (int node = Nodes.first(wanted); node != Nodes.NONE; node = Nodes.next(wanted, node)) {
            if (!Nodes.contains(asked, node) || (context.now() - askAgainAt[node] >= 0 && !isArriving(node))) {
                ask(node, new Prepare(ballot, Math.max(firstSlot, pagedThrough[node] + 1), successorOf));
            }
        }
    }

    /**
     * Now and then, tells the acceptors that have reported that another's promise is still being read. Otherwise they
     * would time out during any long promise, and pre-empt every candidate that has to read it.
     */
    void showProgress() {
        long waiting = Nodes.without(reported, context.self());
        for (int node = Nodes.first(waiting); node != Nodes.NONE; node = Nodes.next(waiting, node)) {
            if (context.now() - askAgainAt[node] >= 0) {
                askAgainAt[node] = context.now() + patienceNanos();
                context.sendEarly(node, new Reading(ballot));
            }
        }
    }

    /** Whether a page may be in transit from an acceptor that has yet to report. */
    boolean isReading() {
        long awaited = asked & ~reported;
        for (int node = Nodes.first(awaited); node != Nodes.NONE; node = Nodes.next(awaited, node)) {
            if (isArriving(node)) {
                return true;
            }
        }
        return false;
    }

    /** What comes from an acceptor that has compacted is a snapshot, which is no reason to keep the others waiting. */
    private boolean isArriving(int node) {
        return compactedThrough[node] == 0 && context.wasInTransit(node, patienceNanos());
    }

    private long patienceNanos() {
        return context.settings().timing().electionMinNanos() / 2;
    }

    /** Both sends wait for the disk: the first for the ballot, the second for this server's own promise. */
    private void ask(int node, Prepare prepare) {
        asked |= Nodes.of(node);
        askAgainAt[node] = context.now() + patienceNanos();
        if (node != context.self()) {
            context.send(node, prepare);
        } else if (acceptor.mayPromise(prepare)) {
            context.send(node, acceptor.promise(prepare));
        } else {
            onRefusal(node);
        }
    }

    /** Merges a page, and returns whether it reported anything new. */
    boolean onPromise(int from, Promise promise, long firstSlot) {
        boolean isNew = merge(from, promise);
        onLearned(firstSlot); // Even a repeated page may have shown more slots to be chosen.
        return isNew;
    }

    private boolean merge(int from, Promise promise) {
        if (promise.isCompacted()) {
            // Silence about compacted slots is not "nothing accepted": this acceptor counts once they are learned.
            compactedThrough[from] = promise.compactedThrough();
            return false;
        }
        List<Vote> votes = promise.votes();
        long through = promise.more() ? votes.get(votes.size() - 1).slot() : Long.MAX_VALUE;
        if (through <= pagedThrough[from]) {
            return false;
        }
        for (Vote vote : votes) {
            highestVotes.merge(vote.slot(), vote.entry(), (held, other) -> other.stamp() > held.stamp() ? other : held);
        }
        pagedThrough[from] = through;
        if (promise.more()) {
            context.mark("promise-paged");
            asked = Nodes.without(asked, from);
        } else {
            reported |= Nodes.of(from);
        }
        return true;
    }

    /** Loyalty and leases end by themselves, so the acceptor is asked again at the next chance. */
    void onRefusal(int from) {
        askAgainAt[from] = context.now() + context.settings().timing().heartbeatNanos() / 2;
    }

    void onPeerUp(int peer) {
        asked = Nodes.without(asked, peer);
    }

    void onLearned(long firstSlot) {
        highestVotes.headMap(firstSlot).clear();
        for (int node = Nodes.first(asked); node != Nodes.NONE; node = Nodes.next(asked, node)) {
            if (compactedThrough[node] > 0 && compactedThrough[node] < firstSlot) {
                compactedThrough[node] = 0;
                asked = Nodes.without(asked, node);
            }
        }
    }

    /** Whether some slot has a vote that is yet to be taken. */
    boolean hasVotes() {
        return !highestVotes.isEmpty();
    }

    /** The value that must be proposed in this slot, or null if any may be. */
    @Nullable
    Entry takeVote(long slot) {
        return highestVotes.remove(slot);
    }
}
