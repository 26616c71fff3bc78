package io.quorumlab.internal.client;

import io.quorumlab.api.Bytes;
import io.quorumlab.api.Nodes;

/** A node's answer to one sending of a {@link Request}. */
public sealed interface Reply {
    long id();

    record Done(long id, Bytes result) implements Reply {}

    /**
     * Ask elsewhere.
     *
     * @param leader where, or {@link Nodes#NONE} if this node doesn't know
     * @param inDoubt whether this sending was proposed before the leadership ended, and so may still take effect
     */
    record Redirect(long id, int leader, boolean inDoubt) implements Reply {}

    /** Ask again in a while: the node is full, or the change that was asked for is under way. */
    record Busy(long id) implements Reply {}

    /** This sending had no effect, and asking again is no use. */
    record Refused(long id, String reason) implements Reply {}

    /** The state machine has refused the write. Its session remembers that, so no other sending has an effect either. */
    record Rejected(long id, String reason) implements Reply {}

    /** The session has been evicted. This sending had no effect; whether an earlier one had is no longer known. */
    record SessionExpired(long id) implements Reply {}
}
