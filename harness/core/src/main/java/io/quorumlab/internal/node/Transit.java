package io.quorumlab.internal.node;

import io.quorumlab.api.Nodes;
import io.quorumlab.internal.host.Host;
import io.quorumlab.spi.Settings;

/**
 * Knows on which links a long or queued message is on its way. Everything else on a link waits behind it, so both ends
 * would otherwise take each other for dead. The receiver sees the bytes arrive, and tells the sender by receipts.
 */
final class Transit {
    private final Host host;
    private final Peers peers;
    private final long receiptNanos;
    private final long[] seenAt = new long[Nodes.SLOTS];
    private final long[] receiptSentAt = new long[Nodes.SLOTS];
    private long seen;
    private long receiptSent;

    Transit(Host host, Peers peers, Settings.Timing timing) {
        this.host = host;
        this.peers = peers;
        this.receiptNanos = timing.heartbeatNanos();
    }

    void onPartialFrame(int peer) {
        onReceipt(peer);
        long now = seenAt[peer];
        if (!Nodes.contains(receiptSent, peer) || now - receiptSentAt[peer] >= receiptNanos) {
            receiptSent |= Nodes.of(peer);
            receiptSentAt[peer] = now;
            peers.send(peer, new PeerMessage.Receipt());
        }
    }

    void onReceipt(int peer) {
        seen |= Nodes.of(peer);
        seenAt[peer] = host.now();
    }

    /** Whether long or queued messages are coming in from the peer, as this node's last receipt to it shows. */
    boolean isArriving(int peer) {
        return Nodes.contains(receiptSent, peer) && host.now() - receiptSentAt[peer] < 2 * receiptNanos;
    }

    boolean wasSeenWithin(int peer, long nanos) {
        return Nodes.contains(seen, peer) && host.now() - seenAt[peer] < nanos;
    }
}
