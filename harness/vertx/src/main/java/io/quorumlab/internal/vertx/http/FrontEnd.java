package io.quorumlab.internal.vertx.http;

import io.quorumlab.api.Scheduler;
import io.quorumlab.internal.vertx.CallerContext;
import io.quorumlab.internal.vertx.Loop;
import io.quorumlab.internal.vertx.host.NodeVerticle;
import io.quorumlab.internal.vertx.net.Connection;
import io.quorumlab.internal.vertx.net.LimitedServers;
import io.quorumlab.internal.vertx.net.PemFiles;
import io.quorumlab.internal.vertx.net.Transport;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpServer;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.internal.VertxInternal;
import io.vertx.core.net.SocketAddress;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** An event loop for a server in front of a node, whose port follows the same rules as the node's own. Making one blocks. */
public final class FrontEnd {
    private static final Logger LOG = LoggerFactory.getLogger(FrontEnd.class);

    private final Vertx vertx = Vertx.vertx(Loop.dedicated());
    private final Context context = ((VertxInternal) vertx).createEventLoopContext();
    private final Loop loop = new Loop(context);

    public Vertx vertx() {
        return vertx;
    }

    /** Runs actions on the loop. Any thread may call it. */
    public Scheduler scheduler() {
        return loop;
    }

    /**
     * Listens with mutual TLS if {@code tls} is given, and otherwise only on loopback or where plaintext is allowed. If that
     * fails, this is closed.
     *
     * @param handlers sets the server's handlers, which run on the loop and must {@linkplain ConnectionLimiter.Slot#admit admit} each client
     */
    public Future<Void> listen(
            SocketAddress address,
            @Nullable PemFiles tls,
            boolean plaintextAllowed,
            int maxClients,
            HttpServerOptions options,
            Consumer<HttpServer> handlers) {
        Promise<Void> listening = CallerContext.promise();
        context.executeBlocking(() -> Transport.forListening(vertx, address, tls, plaintextAllowed))
                .compose(transport -> {
                    transport.secure(options);
                    HttpServer server = new LimitedServers(vertx, maxClients)
                            .http(options)
                            .exceptionHandler(e -> LOG.debug("a connection failed: {}", Connection.describe(e)));
                    handlers.accept(server);
                    return server.listen(address)
                            .recover(e -> Future.failedFuture(NodeVerticle.cantListen(address, e)));
                })
                .onComplete(
                        server -> listening.complete(), cause -> close().onComplete(closed -> listening.fail(cause)));
        return listening.future();
    }

    public Future<Void> close() {
        return vertx.close();
    }
}
