package io.quorumlab.multipaxos;

import io.quorumlab.multipaxos.Message.Accept;
import io.quorumlab.multipaxos.Message.Accepted;
import io.quorumlab.multipaxos.Message.Fetch;
import io.quorumlab.spi.Entry;
import io.quorumlab.spi.ReplicaContext;
import io.quorumlab.spi.support.Inflight;
import java.util.List;

/**
 * A leader's accepts to one peer. Only open slots are ever sent twice: the peer fetches what was chosen without it.
 */
final class Pipeline {
    private final ReplicaContext<Message> context;
    private final Phase2 phase2;
    private final long ballot;
    private final int peer;
    private final Inflight inflight;

    private long sentThrough;
    private long heldThrough;
    private boolean heard;
    private long heardAt;

    /** A round that left after {@link #probedThrough} did, or 0. Its echo shows that whatever is unanswered was lost. */
    private long probeRound;

    private long probedThrough;

    /** The first slot of the last fetch that was answered, or 0 once the peer has echoed a later round than this. */
    private long fetchedSlot;

    private long fetchedInRound;

    Pipeline(ReplicaContext<Message> context, Phase2 phase2, long ballot, int peer) {
        this.context = context;
        this.phase2 = phase2;
        this.ballot = ballot;
        this.peer = peer;
        this.inflight = new Inflight(context.settings().window());
        rewind();
    }

    /** The peer holds the chosen or the proposed value of every slot through this one. */
    long heldThrough() {
        return heldThrough;
    }

    /** Whether the peer has answered that recently, be it with a refusal. */
    boolean wasHeardWithin(long nanos) {
        return heard && context.now() - heardAt < nanos;
    }

    /** Starts again from the first open slot. */
    void rewind() {
        inflight.clear();
        sentThrough = context.commitIndex();
        probeRound = 0;
        fetchedSlot = 0;
    }

    /** On a narrow link an answer queues for longer than the peer waits, and each copy would delay the next answer. */
    boolean admits(Fetch fetch, long round) {
        if (fetch.firstSlot() == fetchedSlot) {
            context.mark("fetch-repeated");
            return false;
        }
        fetchedSlot = fetch.firstSlot();
        fetchedInRound = round;
        return true;
    }

    /** Sends what the window allows, and at least a heartbeat if the round is new. */
    void flush(long round, boolean isNewRound) {
        if (sentThrough < context.log().baseIndex()) {
            // What is in flight stays counted: a silent peer must not be sent a new window at each compaction.
            sentThrough = context.commitIndex();
        }
        if (isNewRound && probeRound == 0) {
            probeRound = round;
            probedThrough = sentThrough;
        }
        boolean sent = false;
        while (inflight.hasRoom() && skipAccepted() < phase2.nextSlot()) {
            long first = sentThrough + 1;
            List<Entry> entries = context.log()
                    .slice(first, phase2.nextSlot() - 1, context.settings().window());
            sentThrough += entries.size();
            inflight.sent(sentThrough, entries);
            send(round, first, entries);
            sent = true;
        }
        if (isNewRound && !sent) {
            heartbeat(round);
        }
    }

    void heartbeat(long round) {
        send(round, sentThrough + 1, List.of());
    }

    void onAnswer() {
        heard = true;
        heardAt = context.now();
    }

    void onAccepted(Accepted accepted) {
        onAnswer();
        fetchedSlot = accepted.round() > fetchedInRound ? 0 : fetchedSlot;
        heldThrough = Math.max(heldThrough, accepted.chosenThrough());
        if (accepted.count() > 0) {
            inflight.acknowledgeThrough(accepted.lastSlot());
            if (accepted.firstSlot() <= heldThrough + 1) {
                heldThrough = Math.max(heldThrough, accepted.lastSlot());
            }
        }
        if (probeRound != 0 && accepted.round() >= probeRound) {
            probeRound = 0;
            if (wasAnyLost()) {
                context.mark("accept-resent");
                rewind();
            }
        }
    }

    private boolean wasAnyLost() {
        for (long slot = context.commitIndex() + 1; slot <= probedThrough; slot++) {
            if (!phase2.isAcceptedBy(peer, slot)) {
                return true;
            }
        }
        // Even if the slot is chosen, or an earlier copy was answered: a lost answer would fill the window for good.
        return inflight.awaitsAnyThrough(probedThrough);
    }

    /** Returns the next slot to send. */
    private long skipAccepted() {
        while (phase2.isAcceptedBy(peer, sentThrough + 1)) {
            sentThrough++;
        }
        return sentThrough + 1;
    }

    /** The watermark stops at what has been sent, or a slow peer would fetch values that are about to reach it. */
    private void send(long round, long firstSlot, List<Entry> entries) {
        long watermark = Math.min(context.commitIndex(), sentThrough);
        context.sendEarly(peer, new Accept(ballot, round, watermark, firstSlot, entries));
    }
}
