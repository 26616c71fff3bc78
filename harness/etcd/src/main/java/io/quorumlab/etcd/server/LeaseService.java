package io.quorumlab.etcd.server;

import com.google.protobuf.Message;
import io.etcd.jetcd.api.LeaseGrantRequest;
import io.etcd.jetcd.api.LeaseGrantResponse;
import io.etcd.jetcd.api.LeaseKeepAliveRequest;
import io.etcd.jetcd.api.LeaseKeepAliveResponse;
import io.etcd.jetcd.api.LeaseRevokeRequest;
import io.etcd.jetcd.api.LeaseRevokeResponse;
import io.etcd.jetcd.api.LeaseTimeToLiveRequest;
import io.etcd.jetcd.api.LeaseTimeToLiveResponse;
import io.quorumlab.etcd.store.Command;
import io.quorumlab.etcd.store.Failure;
import io.quorumlab.etcd.store.LeaseKeeper;
import io.quorumlab.etcd.store.Result;
import io.vertx.core.Future;
import java.util.concurrent.TimeUnit;

/** LeaseGrant, LeaseKeepAlive, LeaseTimeToLive and LeaseRevoke. */
record LeaseService(Backend backend, ClusterView view, LeaseKeeper keeper) {
    /** A shorter lease is lengthened, as by an etcd with default settings. */
    private static final long MIN_TTL_SECONDS = 2;

    void addTo(Routes routes) {
        routes.unary("Lease/LeaseGrant", LeaseGrantRequest.parser(), this::grant);
        routes.each("Lease/LeaseKeepAlive", LeaseKeepAliveRequest.parser(), this::keepAlive);
        routes.unary("Lease/LeaseTimeToLive", LeaseTimeToLiveRequest.parser(), this::timeToLive);
        routes.unary("Lease/LeaseRevoke", LeaseRevokeRequest.parser(), this::revoke);
    }

    private Future<Message> grant(LeaseGrantRequest request) {
        long ttlMillis = TimeUnit.SECONDS.toMillis(Math.max(MIN_TTL_SECONDS, request.getTTL()));
        return backend.write(new Command.Grant(request.getID(), ttlMillis)).map(result -> {
            Result.Leased lease = Backend.expect(Result.Leased.class, result);
            return LeaseGrantResponse.newBuilder()
                    .setHeader(view.header(result.revision()))
                    .setID(lease.lease())
                    .setTTL(seconds(lease))
                    .build();
        });
    }

    private Future<Message> keepAlive(LeaseKeepAliveRequest request) {
        return backend.write(new Command.Renew(request.getID()))
                .map(result -> LeaseKeepAliveResponse.newBuilder()
                        .setHeader(view.header(result.revision()))
                        .setID(request.getID())
                        .setTTL(isGone(result) ? 0 : seconds(Backend.expect(Result.Leased.class, result)))
                        .build());
    }

    private Future<Message> timeToLive(LeaseTimeToLiveRequest request) {
        long id = request.getID();
        Command describe = new Command.Describe(id, request.getKeys());
        return backend.linearizable(0).map(state -> {
            Result result = state.read(describe, Call.MAX_RESPONSE_BYTES);
            LeaseTimeToLiveResponse.Builder response = LeaseTimeToLiveResponse.newBuilder()
                    .setHeader(view.header(result.revision()))
                    .setID(id);
            if (isGone(result)) {
                return response.setTTL(-1).build();
            }
            Result.Leased lease = Backend.expect(Result.Leased.class, result);
            lease.keys().forEach(key -> response.addKeys(Responses.bytes(key)));
            return response.setGrantedTTL(seconds(lease))
                    .setTTL(TimeUnit.NANOSECONDS.toSeconds(
                            keeper.remainingNanos(id).orElse(0)))
                    .build();
        });
    }

    private Future<Message> revoke(LeaseRevokeRequest request) {
        return backend.write(new Command.Revoke(request.getID()))
                .map(result -> LeaseRevokeResponse.newBuilder()
                        .setHeader(view.header(
                                Backend.expect(Result.Reached.class, result).revision()))
                        .build());
    }

    private static boolean isGone(Result result) {
        return result instanceof Result.Failed failed && failed.failure() == Failure.LEASE_NOT_FOUND;
    }

    private static long seconds(Result.Leased lease) {
        return TimeUnit.MILLISECONDS.toSeconds(lease.ttlMillis());
    }
}
