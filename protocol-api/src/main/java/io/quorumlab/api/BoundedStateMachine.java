package io.quorumlab.api;

import org.jspecify.annotations.Nullable;

/**
 * A state machine that refuses to grow past {@link Limits#quotaBytes}. Its bounds decide results, so they reach it
 * through the log: a leader proposes its own, and every replica and every replay adopts them at the same index.
 */
public interface BoundedStateMachine extends StateMachine {
    /** Encodes the bounds that this instance would have under a quota. It neither reads nor changes the state. */
    Bytes boundsFor(long quotaBytes);

    /**
     * Adopts what {@link #boundsFor} returned on some node, for the commands that follow. The state may already be above
     * them. The node keeps the bounds in its snapshots, and calls this just before each {@link #restore}.
     */
    void setBounds(Bytes bounds);

    /** About how much heap the state takes. */
    long sizeBytes();

    /**
     * Why a command was refused without any effect, if its result says so. Its client then gets {@link Outcome.NotDone}
     * with this reason in place of the result.
     */
    default @Nullable String refusalIn(Bytes result) {
        return null;
    }
}
