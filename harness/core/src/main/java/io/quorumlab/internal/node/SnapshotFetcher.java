package io.quorumlab.internal.node;

import io.quorumlab.api.Nodes;
import io.quorumlab.internal.storage.SnapshotStore;
import io.quorumlab.spi.Configuration;
import io.quorumlab.spi.Snapshot;
import io.quorumlab.spi.Timer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Copies a peer's snapshot in rounds. A round asks for as many chunks as arrive in about the lowest election timeout. So
 * a link with a long round trip is kept busy, and on a narrow one little else queues behind the transfer.
 */
final class SnapshotFetcher {
    private static final int MAX_BACKOFF_DOUBLINGS = 3;
    private static final int MAX_ROUND_CHUNKS = 1 << 16;

    /** Told when a snapshot is durable here. */
    interface Listener {
        void fetched(int from, Snapshot snapshot, List<Configuration> history);
    }

    private final NodeParts node;
    private final SnapshotStore store;
    private final Listener listener;
    private final Timer retryTimer;
    private int source;
    private Snapshot snapshot = Snapshot.NONE;
    private SnapshotStore.@Nullable Incoming incoming;
    private long offset;
    private int retries;
    private long roundChunks = 1;
    private boolean hasRoundBegun;
    private long askedAt;

    /** Moves on at every step, which disowns the replies and disk completions of earlier ones. */
    private long ask;

    SnapshotFetcher(NodeParts node, SnapshotStore store, Listener listener) {
        this.node = node;
        this.store = store;
        this.listener = listener;
        this.retryTimer = node.timers().create("snapshot-retry", this::askIfLost);
        this.ask = node.random().fork("chunks", 0).nextLong();
    }

    /** The snapshot being copied, or {@link Snapshot#NONE}. */
    Snapshot fetching() {
        return snapshot;
    }

    void fetch(int peer) {
        if (peer != source) {
            restart(peer);
        }
    }

    void cancel() {
        ask++;
        source = Nodes.NONE;
        snapshot = Snapshot.NONE;
        incoming = null;
        offset = 0;
        roundChunks = 1;
        retryTimer.cancel();
    }

    void onPeerUp(int peer) {
        if (peer == source && retryTimer.isArmed()) {
            startOverSlowly();
        }
    }

    void onReply(int peer, PeerMessage.ChunkReply reply) {
        if (peer != source || reply.ask() != ask) {
            return;
        }
        if (reply.bytes().isEmpty()) {
            startOverSlowly();
            return;
        }
        if (reply.offset() == 0 && !hasRoundBegun) {
            snapshot = reply.snapshot();
            incoming = store.receive(snapshot);
            offset = 0;
        }
        SnapshotStore.Incoming file = incoming;
        if (file == null || reply.offset() != offset || !reply.snapshot().equals(snapshot)) {
            return;
        }
        hasRoundBegun = true;
        offset += reply.bytes().length();
        if (reply.more()) {
            file.append(reply.bytes(), () -> {});
            return;
        }
        retryTimer.cancel();
        ask++;
        resizeRound();
        file.append(
                reply.bytes(), unlessSuperseded(offset < reply.totalBytes() ? this::requestNext : () -> finish(file)));
    }

    private void resizeRound() {
        long tookNanos = node.host().now() - askedAt;
        long wantedNanos = node.timing().electionMinNanos();
        if (tookNanos < wantedNanos) {
            roundChunks = Math.min(2 * roundChunks, MAX_ROUND_CHUNKS);
        } else if (tookNanos > 2 * wantedNanos) {
            roundChunks = Math.max(1, roundChunks / 2);
        }
    }

    private void finish(SnapshotStore.Incoming file) {
        long step = ask;
        file.finish(isIntact -> {
            if (step == ask && isIntact) {
                List<Configuration> history = new ArrayList<>();
                store.read(
                        snapshot,
                        in -> history.addAll(SnapshotBody.readHistory(in)),
                        unlessSuperseded(() -> deliver(history)));
            } else if (step == ask) {
                restart(source);
            }
        });
    }

    private void deliver(List<Configuration> history) {
        int from = source;
        Snapshot fetched = snapshot;
        cancel();
        listener.fetched(from, fetched, history);
    }

    private void restart(int peer) {
        cancel();
        source = peer;
        requestNext();
    }

    private void startOverSlowly() {
        ask++;
        roundChunks = 1;
        requestNext();
    }

    private void requestNext() {
        retries = 0;
        hasRoundBegun = false;
        askedAt = node.host().now();
        request(roundChunks);
    }

    /**
     * Asking for the chunks again would add copies to a link that is merely slow. An empty reply queues behind them, and
     * so comes first only if they were lost.
     */
    private void askIfLost() {
        request(0);
    }

    private void request(long chunks) {
        node.peers().send(source, new PeerMessage.ChunkRequest(ask, snapshot, offset, chunks));
        retryTimer.arm((node.timing().electionMinNanos() / 2) << Math.min(retries++, MAX_BACKOFF_DOUBLINGS));
    }

    private Runnable unlessSuperseded(Runnable next) {
        long step = ask;
        return () -> {
            if (step == ask) {
                next.run();
            }
        };
    }
}
