package io.quorumlab.vertx;

import io.quorumlab.api.Bytes;
import io.quorumlab.api.MembershipChange;
import io.quorumlab.api.NodeStatus;
import io.quorumlab.api.Nodes;
import io.quorumlab.api.Outcome;
import io.quorumlab.api.ReadMode;
import io.quorumlab.api.ReplicatedLog;
import io.quorumlab.internal.vertx.CallerContext;
import io.quorumlab.spi.Protocol;
import io.vertx.core.Future;
import java.util.ArrayList;
import java.util.List;
import java.util.ServiceLoader;

/**
 * One node of a cluster, inside an application. Methods may be called from any thread and never block, and futures
 * complete on the caller's Vert.x context if it has one.
 *
 * <pre>{@code
 * ClusterMember member = ClusterMember.builder(protocolName, "orders", 1)
 *         .founder(1, 7001).founder(2, 7002).founder(3, 7003)
 *         .folder(Path.of("data/n1"))
 *         .firstBoot(isNew)
 *         .start(new Orders())
 *         .await();
 * Outcome outcome = member.submit(Bytes.utf8("ship 42")).await();
 * }</pre>
 */
public interface ClusterMember {
    /**
     * Begins to describe a node.
     *
     * @param protocol the name of one on the class path
     * @param cluster a name that keeps the nodes and folders of different clusters apart
     * @param id from 1 to {@link Nodes#MAX_ID}
     */
    static MemberBuilder builder(String protocol, String cluster, int id) {
        List<String> names = new ArrayList<>();
        for (Protocol<?> found : ServiceLoader.load(Protocol.class)) {
            if (found.name().equals(protocol)) {
                return builder(found, cluster, id);
            }
            names.add(found.name());
        }
        throw new IllegalArgumentException("no protocol '" + protocol + "' is on the class path, which has " + names);
    }

    static MemberBuilder builder(Protocol<?> protocol, String cluster, int id) {
        return new MemberBuilder(protocol, cluster, id);
    }

    /** The same operations without Vert.x types. Its stages complete on the node's event loop: don't block them. */
    ReplicatedLog log();

    /** As {@link ReplicatedLog#submit}. */
    default Future<Outcome> submit(Bytes command) {
        return CallerContext.future(log().submit(command));
    }

    /** As {@link ReplicatedLog#read}. */
    default Future<Outcome> read(Bytes query, ReadMode mode) {
        return CallerContext.future(log().read(query, mode));
    }

    /** As {@link ReplicatedLog#changeMembership}. */
    default Future<Outcome> changeMembership(MembershipChange change) {
        return CallerContext.future(log().changeMembership(change));
    }

    /** As {@link ReplicatedLog#transferLeadership}. */
    default Future<Outcome> transferLeadership(int node) {
        return CallerContext.future(log().transferLeadership(node));
    }

    /** Fails once the node has stopped. */
    default Future<NodeStatus> status() {
        return CallerContext.future(log().status());
    }

    /** Says where another node listens now. A node with a higher id than this one says so itself when it connects. */
    void setAddress(int node, String host, int port);

    /**
     * Completes once the node has stopped and its port and folder are free. It fails if the node stopped by itself: after a
     * failed sync, on a full disk, or on an exception from the state machine.
     */
    Future<Void> stopped();

    /** Stops the node, and returns {@link #stopped}. Outstanding writes end as {@link Outcome.Unknown}. */
    Future<Void> close();
}
