package io.quorumlab.multipaxos;

import io.quorumlab.api.Nodes;
import io.quorumlab.multipaxos.Message.Chosen;
import io.quorumlab.multipaxos.Message.Fetch;
import io.quorumlab.multipaxos.Message.Promise;
import io.quorumlab.multipaxos.Message.Vote;
import io.quorumlab.spi.Configuration;
import io.quorumlab.spi.Entry;
import io.quorumlab.spi.Log;
import io.quorumlab.spi.ReplicaContext;
import io.quorumlab.spi.Settings;
import io.quorumlab.spi.Snapshot;
import java.util.List;

/**
 * The paper's learner: extends the chosen prefix, and fetches from one peer at a time the values that it can't vouch for.
 * It has no timer, since whatever showed that it is behind comes again.
 */
final class Learner {
    private final ReplicaContext<Message> context;
    private final Log log;
    private final Acceptor acceptor;
    private final Configurations configurations;

    private long watermarkBallot = Ballot.NONE;
    private long watermark;

    /** The peer that is being fetched from, which has learned through {@link #target}. */
    private int source = Nodes.NONE;

    private long target;
    private long sourceHeardAt;
    private long retryAt;

    Learner(ReplicaContext<Message> context, Acceptor acceptor, Configurations configurations) {
        this.context = context;
        this.log = context.log();
        this.acceptor = acceptor;
        this.configurations = configurations;
    }

    /** The log holds the chosen value of every slot through this one. */
    void chosenThrough(long slot) {
        context.committed(slot);
        // Forgotten in a restart, this would send the server back to voters that may be gone for good.
        Configuration inForce = configurations.governing(context.commitIndex() + 1);
        if (acceptor.state().chosenThrough() + 1 < configurations.firstSlotOf(inForce)) {
            context.mark("configuration-in-force");
            acceptor.recordChosen();
        }
    }

    void onWatermark(int leader, long ballot, long through) {
        watermark = ballot == watermarkBallot ? Math.max(watermark, through) : through;
        watermarkBallot = ballot;
        advanceFrom(context.commitIndex());
        if (watermark > context.commitIndex()) {
            fetchFrom(leader, watermark);
        }
    }

    /** Some peer other than a leader has learned through this slot. */
    void onPeerAhead(int peer, long through) {
        // Switching between live sources would restart a long snapshot transfer for ever.
        long nanos = context.settings().timing().electionMaxNanos();
        boolean free = source == Nodes.NONE
                || source == peer
                || (context.now() - sourceHeardAt > nanos && !context.wasInTransit(source, nanos));
        if (free && through > context.commitIndex()) {
            fetchFrom(peer, through);
        }
    }

    void onPromise(int from, Promise promise) {
        long through = context.commitIndex();
        for (Vote vote : promise.votes()) {
            if (vote.slot() == through + 1 && vote.slot() <= promise.chosenThrough()) {
                acceptor.store(++through, vote.entry());
            }
        }
        if (through > context.commitIndex()) {
            context.mark("learned-from-promise");
            advanceFrom(through);
        }
        if (promise.isCompacted()) {
            context.mark("promise-compacted");
            onPeerAhead(from, promise.compactedThrough());
        }
    }

    void onChosen(int from, Chosen chosen) {
        long before = context.commitIndex();
        long through = before;
        for (int i = 0; i < chosen.entries().size(); i++) {
            if (chosen.firstSlot() + i == through + 1) {
                acceptor.store(++through, chosen.entries().get(i));
            }
        }
        advanceFrom(through);
        if (from != source) {
            return;
        }
        sourceHeardAt = context.now();
        if (chosen.compactedThrough() > context.commitIndex()) {
            context.fetchSnapshot(source);
        } else if (through > before && !chosen.more()) {
            ask();
        } else {
            postponeRetry();
        }
    }

    void onSnapshot(Snapshot snapshot) {
        if (snapshot.index() > context.commitIndex()) {
            context.mark("snapshot-adopted");
            acceptor.adopt(snapshot);
        }
        advanceFrom(context.commitIndex());
        if (source != Nodes.NONE) {
            ask();
        }
    }

    void onPeerDown(int peer) {
        if (peer == source) {
            retryAt = context.now();
        }
    }

    void stopFetching() {
        if (source != Nodes.NONE) {
            source = Nodes.NONE;
            context.cancelSnapshotFetch();
        }
    }

    /** Answers with as much as the window allows, so that catching up is pipelined like replication. */
    void serve(int peer, Fetch fetch) {
        Settings.Window window = context.settings().window();
        long slot = fetch.firstSlot();
        long last = Math.min(Math.min(fetch.lastSlot(), context.commitIndex()), slot + window.entries() - 1);
        long bytes = 0;
        boolean more = true;
        while (more) {
            List<Entry> entries = log.slice(slot, last, window);
            for (int i = 0; i < entries.size(); i++) {
                bytes += entries.get(i).payload().length();
            }
            more = !entries.isEmpty() && slot + entries.size() <= last && bytes < window.bytes();
            context.sendEarly(peer, new Chosen(slot, log.baseIndex(), entries, more));
            slot += entries.size();
        }
    }

    /** Commits through {@code chosen}, and on through the values that the watermark vouches for. */
    private void advanceFrom(long chosen) {
        long through = chosen;
        while (through < watermark && log.stampAt(through + 1) == watermarkBallot) {
            through++;
        }
        chosenThrough(through);
        if (through >= target) {
            stopFetching();
        }
    }

    private void fetchFrom(int peer, long through) {
        boolean isNew = peer != source;
        if (isNew) {
            stopFetching();
        }
        source = peer;
        sourceHeardAt = context.now();
        target = isNew ? through : Math.max(target, through);
        if (isNew || context.now() - retryAt >= 0) {
            ask();
        }
    }

    /** Asks for the gap after the chosen prefix, up to the next value that the watermark will vouch for. */
    private void ask() {
        long first = context.commitIndex() + 1;
        long limit = Math.min(target, first + context.settings().window().entries() - 1);
        long last = first;
        while (last < limit && (last >= watermark || log.stampAt(last + 1) != watermarkBallot)) {
            last++;
        }
        context.mark(log.get(first) == null ? "fetch-missing-value" : "fetch-over-other-ballot");
        context.sendEarly(source, new Fetch(first, last));
        postponeRetry();
    }

    private void postponeRetry() {
        retryAt = context.now() + context.settings().timing().electionMinNanos();
    }
}
