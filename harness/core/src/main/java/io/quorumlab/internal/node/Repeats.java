package io.quorumlab.internal.node;

import io.quorumlab.api.Bytes;
import io.quorumlab.spi.LinkModel;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Finds the short messages that a replica repeats to a peer while long ones are arriving from it. Such a retry asks for an
 * answer that is most likely in that queue already, and each copy of the answer would provoke more retries.
 */
final class Repeats {
    private static final int SHORT_BYTES = 64;
    private static final int MAX_REMEMBERED = 4096;

    private final Transit transit;
    private final boolean mayDrop;
    private final List<Set<Object>> sent = new ArrayList<>();

    /** Only a protocol that bears the loss of messages has any dropped. */
    Repeats(Transit transit, LinkModel weakestLink) {
        this.transit = transit;
        this.mayDrop = weakestLink == LinkModel.UNRELIABLE;
    }

    boolean isRepeat(int peer, Object message, Bytes frame) {
        if (!mayDrop || !transit.isArriving(peer)) {
            forget(peer);
            return false;
        }
        while (sent.size() <= peer) {
            sent.add(new HashSet<>());
        }
        if (sent.get(peer).size() == MAX_REMEMBERED) {
            forget(peer);
        }
        return frame.length() <= SHORT_BYTES && !sent.get(peer).add(message);
    }

    void forget(int peer) {
        if (peer < sent.size() && !sent.get(peer).isEmpty()) {
            sent.set(peer, new HashSet<>());
        }
    }
}
