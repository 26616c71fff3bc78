package io.quorumlab.etcd.server;

import com.google.protobuf.Message;
import io.etcd.jetcd.api.AlarmRequest;
import io.etcd.jetcd.api.AlarmResponse;
import io.etcd.jetcd.api.Member;
import io.etcd.jetcd.api.MemberListRequest;
import io.etcd.jetcd.api.MemberListResponse;
import io.etcd.jetcd.api.MoveLeaderRequest;
import io.etcd.jetcd.api.MoveLeaderResponse;
import io.etcd.jetcd.api.ResponseHeader;
import io.etcd.jetcd.api.StatusRequest;
import io.etcd.jetcd.api.StatusResponse;
import io.netty.util.NetUtil;
import io.quorumlab.api.Membership;
import io.quorumlab.api.Nodes;
import io.quorumlab.api.Outcome;
import io.quorumlab.etcd.store.CoordinationStore;
import io.quorumlab.spi.Capability;
import io.quorumlab.vertx.ClusterFile;
import io.quorumlab.vertx.ClusterMember;
import io.vertx.core.Future;
import io.vertx.core.net.SocketAddress;
import java.net.InetAddress;

/** Status, MemberList and MoveLeader, and the list of alarms that a health check asks for. A member's id is its node's. */
record ClusterService(
        ClusterFile file, ClusterMember member, CoordinationStore store, Backend backend, ClusterView view) {
    /** The release of etcd whose answers these are. Clients choose features by it. */
    private static final String API_VERSION = "3.4.0";

    /** etcd's database is never empty, and etcdctl divides by its size. */
    private static final long MIN_DB_BYTES = 4096;

    void addTo(Routes routes) {
        routes.unary("Maintenance/Status", StatusRequest.parser(), request -> backend.admit(0, this::status));
        routes.unary("Maintenance/Alarm", AlarmRequest.parser(), this::alarms);
        routes.unary(
                "Maintenance/MoveLeader", MoveLeaderRequest.parser(), request -> backend.admit(0, () -> move(request)));
        routes.unary("Cluster/MemberList", MemberListRequest.parser(), this::list);
    }

    private Future<Message> status() {
        return view.refresh().map(status -> {
            long size = Math.max(MIN_DB_BYTES, store.state().bytes());
            StatusResponse.Builder response = StatusResponse.newBuilder()
                    .setHeader(header())
                    .setVersion(API_VERSION)
                    .setDbSize(size)
                    .setDbSizeInUse(size)
                    .setLeader(status.leader())
                    .setRaftIndex(status.commitIndex())
                    .setRaftAppliedIndex(status.appliedIndex())
                    .setRaftTerm(status.epoch())
                    .setIsLearner(!status.membership().isVoter(status.node()));
            LaterFields.withQuota(response, store.state().limits().stateBytes());
            return (status.leader() == Nodes.NONE ? response.addErrors(EtcdError.noLeader().text) : response).build();
        });
    }

    private Future<Message> alarms(AlarmRequest request) {
        if (request.getAction() != AlarmRequest.AlarmAction.GET) {
            throw EtcdError.unimplemented("alarms");
        }
        return Future.succeededFuture(
                AlarmResponse.newBuilder().setHeader(header()).build());
    }

    private Future<Message> move(MoveLeaderRequest request) {
        if (!file.protocol().capabilities().contains(Capability.TRANSFER)) {
            return Future.failedFuture(
                    EtcdError.unimplemented("MoveLeader on " + file.protocol().name()));
        }
        long target = request.getTargetID();
        return view.refresh()
                .compose(status -> target >= 1
                                && target <= Nodes.MAX_ID
                                && status.membership().isVoter((int) target)
                        ? member.transferLeadership((int) target)
                        : Future.failedFuture(EtcdError.badTransferee()))
                .map(outcome -> {
                    if (!(outcome instanceof Outcome.Done)) {
                        throw EtcdError.timedOut();
                    }
                    return MoveLeaderResponse.newBuilder().setHeader(header()).build();
                });
    }

    /** A node that is cut off may have missed any number of changes, so it must not vouch for its list. */
    private Future<Message> list(MemberListRequest request) {
        return LaterFields.isLinearizable(request)
                ? backend.linearizable(0).compose(current -> members())
                : backend.admit(0, this::members);
    }

    private Future<Message> members() {
        return view.refresh().map(status -> {
            MemberListResponse.Builder response =
                    MemberListResponse.newBuilder().setHeader(header());
            Nodes.forEach(status.membership().members(), id -> response.addMembers(describe(id, status.membership())));
            return response.build();
        });
    }

    private Member describe(int id, Membership membership) {
        Member.Builder described = Member.newBuilder().setID(id).setName(Nodes.name(id));
        if (Nodes.contains(file.ids(), id)) {
            ClusterFile.Node node = file.node(id);
            described.addPeerURLs(
                    url("tcp", node.address().host(), node.address().port()));
            SocketAddress etcd = node.etcd();
            if (etcd != null) {
                InetAddress literal = NetUtil.createInetAddressFromIpAddressString(etcd.host());
                String host = literal != null && literal.isAnyLocalAddress()
                        ? node.address().host()
                        : etcd.host();
                described.addClientURLs(url(file.tls() == null ? "http" : "https", host, etcd.port()));
            }
        }
        return described.setIsLearner(!membership.isVoter(id)).build();
    }

    private ResponseHeader header() {
        return view.header(backend.revision());
    }

    private static String url(String scheme, String host, int port) {
        return scheme + "://" + NetUtil.toSocketAddressString(host, port);
    }
}
