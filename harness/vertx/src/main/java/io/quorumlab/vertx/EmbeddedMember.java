package io.quorumlab.vertx;

import io.quorumlab.api.Bytes;
import io.quorumlab.api.MembershipChange;
import io.quorumlab.api.NodeStatus;
import io.quorumlab.api.Outcome;
import io.quorumlab.api.ReadMode;
import io.quorumlab.api.ReplicatedLog;
import io.quorumlab.internal.vertx.CallerContext;
import io.quorumlab.internal.vertx.net.AddressBook;
import io.quorumlab.internal.vertx.net.Arguments;
import io.vertx.core.Future;
import java.util.concurrent.CompletionStage;

/** A running node's {@link EmbeddedLog}, with futures that complete on the caller's context. */
final class EmbeddedMember implements ClusterMember {
    private final EmbeddedLog log;
    private final AddressBook addresses;
    private final Runnable stop;
    private final CompletionStage<Void> stopped;

    EmbeddedMember(EmbeddedLog log, AddressBook addresses, Runnable stop, CompletionStage<Void> stopped) {
        this.log = log;
        this.addresses = addresses;
        this.stop = stop;
        this.stopped = stopped;
    }

    @Override
    public ReplicatedLog log() {
        return log;
    }

    @Override
    public Future<Outcome> submit(Bytes command) {
        return CallerContext.future(log.submit(command));
    }

    @Override
    public Future<Outcome> read(Bytes query, ReadMode mode) {
        return CallerContext.future(log.read(query, mode));
    }

    @Override
    public Future<Outcome> changeMembership(MembershipChange change) {
        return CallerContext.future(log.changeMembership(change));
    }

    @Override
    public Future<Outcome> transferLeadership(int node) {
        return CallerContext.future(log.transferLeadership(node));
    }

    @Override
    public Future<NodeStatus> status() {
        return CallerContext.future(log.status());
    }

    @Override
    public void setAddress(int node, String host, int port) {
        addresses.put(Arguments.checkId(node), Arguments.address(host, port));
    }

    @Override
    public Future<Void> stopped() {
        return CallerContext.future(stopped);
    }

    @Override
    public Future<Void> close() {
        stop.run();
        return stopped();
    }
}
