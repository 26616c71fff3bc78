package io.quorumlab.internal.node;

import io.quorumlab.api.Batching;
import io.quorumlab.api.Limits;
import io.quorumlab.api.Membership;
import io.quorumlab.api.SnapshotPolicy;
import io.quorumlab.spi.Settings;

/**
 * All that one node is told.
 *
 * @param cluster a name that keeps the nodes and folders of different clusters apart
 * @param application the name of what the state machine does, or empty if it has none
 * @param founding the cluster's first membership, the same on every node, even on one that joins later
 */
public record NodeConfig(
        String cluster,
        String application,
        int self,
        Membership founding,
        Settings settings,
        Batching batching,
        SnapshotPolicy snapshots,
        Limits limits) {

    public static NodeConfig of(String cluster, int self, Membership founding, Settings settings) {
        return new NodeConfig(
                cluster, "", self, founding, settings, Batching.DEFAULT, SnapshotPolicy.DEFAULT, Limits.DEFAULT);
    }
}
