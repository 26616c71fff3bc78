package io.quorumlab.api;

import org.jspecify.annotations.Nullable;

/**
 * One node's view of itself, possibly out of date by the time it is read.
 *
 * @param role the protocol's own word, such as {@code follower}
 * @param leader the node it takes for the leader, or {@link Nodes#NONE}
 * @param membership the latest that it knows to be committed
 * @param quarantine null, or else the evidence that its folder has lost data. Such a node takes no part in the cluster
 *     and serves no request, and its role is "quarantined".
 */
public record NodeStatus(
        int node,
        String role,
        long epoch,
        int leader,
        long commitIndex,
        long appliedIndex,
        long lastIndex,
        Membership membership,
        @Nullable String quarantine) {}
