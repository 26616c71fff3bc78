package io.quorumlab.spi.support;

import io.quorumlab.api.Nodes;
import io.quorumlab.spi.Quorum;
import io.quorumlab.spi.ReplicaContext;
import java.util.ArrayDeque;

/**
 * A leader's evidence that it still leads, which read index, leases and check-quorum all rest on. The leader numbers
 * its heartbeat rounds and peers echo the number. Make one for each leadership, and feed it only replies to that
 * leadership's own messages.
 */
public final class Rounds {
    private final ReplicaContext<?> context;

    /** When each of the latest rounds opened, for as many as are young enough to carry a lease. */
    private final ArrayDeque<Long> openedAt = new ArrayDeque<>();

    private final long[] echoed = new long[Nodes.SLOTS];
    private final long[] heardAt = new long[Nodes.SLOTS];
    private final ArrayDeque<Read> reads = new ArrayDeque<>();
    private final long since;
    private long heard;
    private long round;
    private boolean leaseForfeited;

    private record Read(long ticket, long round, long commitIndex) {}

    public Rounds(ReplicaContext<?> context) {
        this.context = context;
        this.since = context.now();
    }

    /** Starts a round, whose number the caller sends to every peer. */
    public long open() {
        round++;
        if (context.settings().lease().isOn()) {
            forgetExpiredRounds();
            openedAt.add(context.now());
        }
        acknowledge(context.self(), round);
        return round;
    }

    /** The latest round; 0 before the first. Any message may carry it, since it is sent after that round opened. */
    public long current() {
        return round;
    }

    /** Notes a reply from {@code peer} that echoes {@code echoedRound}, or 0 if it echoes none. */
    public void acknowledge(int peer, long echoedRound) {
        heard |= Nodes.of(peer);
        heardAt[peer] = context.now();
        echoed[peer] = Math.max(echoed[peer], echoedRound);
    }

    /** Queues a read. Only a round opened later can confirm it: an older reply says nothing about now. */
    public void awaitRound(long ticket) {
        reads.add(new Read(ticket, round + 1, context.commitIndex()));
    }

    /** Whether a read is waiting for a round that has not been opened. */
    public boolean isRoundWanted() {
        return !reads.isEmpty() && reads.getLast().round() > round;
    }

    /**
     * Confirms the reads whose round a quorum has echoed, each at the commit index that it met on arrival. Its round
     * has told the followers of that one, whereas a follower might wait a heartbeat to hear of a later one.
     *
     * @param atLeast covers every write that an earlier leader acknowledged; don't call until such an index is known
     */
    public void confirmReads(Quorum quorum, long atLeast) {
        if (reads.isEmpty()) {
            return;
        }
        long confirmed = quorum.highestReached(heard, echoed);
        while (!reads.isEmpty() && reads.getFirst().round() <= confirmed) {
            Read read = reads.removeFirst();
            context.readConfirmed(read.ticket(), Math.max(read.commitIndex(), atLeast));
        }
    }

    /** Whether, by the clock at this instant, a quorum is still bound by its {@link LeasePromise}. */
    public boolean holdsLease(Quorum quorum) {
        forgetExpiredRounds();
        return !leaseForfeited && quorum.highestReached(heard, echoed) > round - openedAt.size();
    }

    /** A lease is counted from when its round left, since each promise began at some time after that. */
    private void forgetExpiredRounds() {
        long now = context.now();
        long holdNanos = context.settings().lease().holdNanos();
        while (!openedAt.isEmpty() && now - openedAt.getFirst() >= holdNanos) {
            openedAt.removeFirst();
        }
    }

    /** Gives up leases for good. Needed before sending anything that frees peers from their promise, as a transfer does. */
    public void forfeitLease() {
        leaseForfeited = true;
    }

    /**
     * Check-quorum: whether a quorum has replied within {@code nanos}, or can't have because a long message was in
     * transit. True until this leadership is that old.
     */
    public boolean hasHeardFrom(Quorum quorum, long nanos) {
        long peers = context.connectedPeers();
        long inTransit = 0;
        for (int peer = Nodes.first(peers); peer != Nodes.NONE; peer = Nodes.next(peers, peer)) {
            inTransit |= context.wasInTransit(peer, nanos) ? Nodes.of(peer) : 0;
        }
        return context.now() - since < nanos || quorum.isMetBy(repliedWithin(nanos) | inTransit);
    }

    /** As {@link #hasHeardFrom}, but by replies alone. A peer whose link is only busy may follow another leader. */
    public boolean hasRepliesFrom(Quorum quorum, long nanos) {
        return context.now() - since < nanos || quorum.isMetBy(repliedWithin(nanos));
    }

    private long repliedWithin(long nanos) {
        long now = context.now();
        long recent = Nodes.of(context.self());
        for (int peer = Nodes.first(heard); peer != Nodes.NONE; peer = Nodes.next(heard, peer)) {
            recent |= now - heardAt[peer] < nanos ? Nodes.of(peer) : 0;
        }
        return recent;
    }
}
