package io.quorumlab.internal.node;

import io.quorumlab.api.BoundedStateMachine;
import io.quorumlab.api.Bytes;
import io.quorumlab.api.StateMachine;
import io.quorumlab.spi.Decoder;
import io.quorumlab.spi.Encoder;
import io.quorumlab.spi.MalformedException;

/**
 * The limits that decide what a command does. They are replicated state: a leader whose own differ from those in force
 * puts them at the head of its next batch, so no replay depends on a node's settings.
 *
 * @param resultBytes the most that the remembered results of all sessions may take
 * @param bounds those of a {@link BoundedStateMachine}, or empty
 */
record ReplicatedLimits(int sessions, long resultBytes, Bytes bounds) {
    /** However low the quota, one client can have {@link SessionResults#MAX_SPAN} small writes open. */
    private static final long MIN_RESULT_BYTES = 4 << 20;

    static ReplicatedLimits of(int sessions, long quotaBytes, StateMachine machine) {
        Bytes bounds = machine instanceof BoundedStateMachine bounded ? bounded.boundsFor(quotaBytes) : Bytes.EMPTY;
        return new ReplicatedLimits(sessions, Math.max(MIN_RESULT_BYTES, quotaBytes / 2), bounds);
    }

    static ReplicatedLimits decode(Decoder in) {
        long sessions = in.number();
        long resultBytes = in.number();
        if (sessions < 1 || sessions > Integer.MAX_VALUE || resultBytes < 1) {
            throw new MalformedException("a limit on sessions is out of range");
        }
        return new ReplicatedLimits((int) sessions, resultBytes, in.bytes().compact());
    }

    void encode(Encoder out) {
        out.number(sessions).number(resultBytes).bytes(bounds);
    }

    void bind(StateMachine machine) {
        if (machine instanceof BoundedStateMachine bounded && !bounds.isEmpty()) {
            bounded.setBounds(bounds);
        }
    }
}
