package io.quorumlab.internal.node;

import io.quorumlab.api.Bytes;
import io.quorumlab.internal.storage.Lineage;
import io.quorumlab.internal.storage.Sighting;
import io.quorumlab.spi.Snapshot;
import org.jspecify.annotations.Nullable;

/** What nodes say to each other on their own account, beside their protocol's messages. */
public sealed interface PeerMessage {
    /** The quota that the sender has room for. A leader keeps the cluster's within that of every member. */
    record Quota(long bytes) implements PeerMessage {}

    /** A follower wants a read index for the reads that it has gathered. */
    record ReadIndexRequest(long ticket) implements PeerMessage {}

    record ReadIndexReply(long ticket, long index) implements PeerMessage {}

    /**
     * Asks for part of a snapshot. If the peer no longer has that one, it sends the start of its latest.
     *
     * @param ask the same for retries of one request and for no other, so a late reply is recognised
     * @param chunks how many replies to send at most; with 0 the only reply is empty
     */
    record ChunkRequest(long ask, Snapshot snapshot, long offset, long chunks) implements PeerMessage {}

    /** Part of a snapshot. With {@code more}, another follows in answer to the same request. */
    record ChunkReply(long ask, Snapshot snapshot, long offset, long totalBytes, Bytes bytes, boolean more)
            implements PeerMessage {}

    /** Bytes from the receiver of this message are arriving, in a frame that is not yet whole. */
    record Receipt() implements PeerMessage {}

    /**
     * The first frame on a connection, in each direction. It is sent again if the sender is quarantined later.
     *
     * @param groups how many groups of the sender's log are durable
     * @param quarantine the evidence that the sender's folder has lost data, if there is any
     * @param yours the sender's last sighting of the receiver's folder, if it has had one
     */
    record Greeting(
            Lineage lineage,
            long groups,
            @Nullable String quarantine,
            @Nullable Sighting yours) implements PeerMessage {}

    /** A sighting of the sender's own folder or a third node's, for peers that the protocol's messages don't tell. */
    record Seen(int node, Sighting sighting) implements PeerMessage {}

    /**
     * Whether a frame holds a {@link Greeting} or {@link Seen}. These are upkeep of the connection, like its handshake
     * and keep-alives, so a modelled network neither delays nor drops them, and no meter counts them.
     */
    static boolean isUpkeep(Bytes frame) {
        return Frames.isUpkeep(frame);
    }
}
