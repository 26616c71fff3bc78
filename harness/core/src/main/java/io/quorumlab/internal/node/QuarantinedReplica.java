package io.quorumlab.internal.node;

import io.quorumlab.api.Bytes;
import io.quorumlab.spi.Replica;

/**
 * Takes the place of a replica whose folder has lost data, and does nothing.
 *
 * @param <M> the protocol's messages
 */
record QuarantinedReplica<M>(long epoch) implements Replica<M> {
    @Override
    public void start() {}

    @Override
    public void onMessage(int from, M message) {}

    @Override
    public void propose(Bytes batch) {
        throw new IllegalStateException("a quarantined node doesn't lead");
    }

    @Override
    public Status status() {
        return new Status("quarantined", epoch);
    }
}
