package io.quorumlab.internal.vertx.http;

import io.quorumlab.api.NodeStatus;
import io.quorumlab.api.Nodes;
import io.quorumlab.internal.vertx.net.AddressBook;
import io.quorumlab.internal.vertx.net.ConnectionLimiter;
import io.quorumlab.internal.vertx.net.PemFiles;
import io.quorumlab.vertx.ClusterFile;
import io.quorumlab.vertx.ClusterMember;
import io.vertx.core.AsyncResult;
import io.vertx.core.Future;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.core.json.JsonObject;
import io.vertx.core.net.SocketAddress;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Serves a node's {@code /health} and {@code /metrics}. It has an event loop of its own, so no scrape delays the node, and
 * it answers while the node is recovering or stuck.
 */
public final class HealthServer {
    private static final int MAX_CONNECTIONS = 64;

    private static final int IDLE_SECONDS = 10;
    private static final String TEXT = "text/plain; version=0.0.4; charset=utf-8";

    private final FrontEnd front = new FrontEnd();
    private final Supplier<String> metrics;
    private volatile @Nullable ClusterMember member;

    private HealthServer(Supplier<String> metrics) {
        this.metrics = metrics;
    }

    /**
     * Listens on a node's {@link ClusterFile.Node#http} address. Beyond loopback it requires the cluster's mutual TLS, if
     * the cluster has that. Blocks briefly.
     *
     * @param metrics in Prometheus's text format
     */
    public static Future<HealthServer> start(ClusterFile file, int node, Supplier<String> metrics) {
        SocketAddress address = Objects.requireNonNull(file.node(node).http(), "the node has no http address");
        PemFiles tls = file.tls() == null || AddressBook.isLoopback(address)
                ? null
                : PemFiles.in(file.tls(), Nodes.name(node));
        HealthServer server = new HealthServer(metrics);
        HttpServerOptions options =
                new HttpServerOptions().setHttp2ClearTextEnabled(false).setIdleTimeout(IDLE_SECONDS);
        return server.front
                .listen(
                        address,
                        tls,
                        file.allowPlaintext(),
                        MAX_CONNECTIONS,
                        options,
                        http -> http.requestHandler(server::route))
                .map(server);
    }

    /** Until this is called, the node counts as starting. */
    public void watch(ClusterMember started) {
        member = started;
    }

    public Future<Void> close() {
        return front.close();
    }

    private void route(HttpServerRequest request) {
        ConnectionLimiter.slotOf(request.connection()).admit();
        HttpServerResponse response = request.response();
        // One request a connection, so a client that doesn't read can't pile up replies.
        response.putHeader(HttpHeaders.CONNECTION, HttpHeaders.CLOSE)
                .endHandler(ended -> request.connection().close());
        if (!request.method().equals(HttpMethod.GET) && !request.method().equals(HttpMethod.HEAD)) {
            answer(response.putHeader(HttpHeaders.ALLOW, "GET, HEAD"), 405, TEXT, "Use GET.\n");
        } else if ("/metrics".equals(request.path())) {
            answer(response, 200, TEXT, metrics.get());
        } else if ("/health".equals(request.path())) {
            status().onComplete(status -> answerHealth(response, status));
        } else {
            answer(response, 404, TEXT, "Try /health or /metrics.\n");
        }
    }

    private Future<NodeStatus> status() {
        ClusterMember watched = member;
        return watched == null
                ? Future.failedFuture("the node is starting")
                : watched.status().timeout(1, TimeUnit.SECONDS).recover(e -> Future.failedFuture("the node is silent"));
    }

    private void answerHealth(HttpServerResponse response, AsyncResult<NodeStatus> status) {
        String problem =
                status.succeeded() ? problemOf(status.result()) : status.cause().getMessage();
        JsonObject body = new JsonObject().put("healthy", problem == null);
        if (problem != null) {
            body.put("problem", problem);
        }
        if (status.succeeded()) {
            body.put("role", status.result().role());
        }
        answer(response, problem == null ? 200 : 503, "application/json", body.encode() + "\n");
    }

    private static @Nullable String problemOf(NodeStatus status) {
        if (status.quarantine() != null) {
            return "the node is quarantined, as its folder has lost data: " + status.quarantine();
        }
        if (!status.membership().isMember(status.node())) {
            return "the node is not a member";
        }
        return status.leader() == Nodes.NONE ? "the node knows no leader" : null;
    }

    private static void answer(HttpServerResponse response, int code, String type, String body) {
        response.setStatusCode(code).putHeader(HttpHeaders.CONTENT_TYPE, type).end(body);
    }
}
