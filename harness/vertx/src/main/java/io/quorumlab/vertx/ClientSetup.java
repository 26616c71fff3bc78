package io.quorumlab.vertx;

import io.quorumlab.api.Nodes;
import io.quorumlab.internal.vertx.CallerContext;
import io.quorumlab.internal.vertx.Loop;
import io.quorumlab.internal.vertx.net.AddressBook;
import io.quorumlab.internal.vertx.net.Hello;
import io.quorumlab.internal.vertx.net.PemFiles;
import io.quorumlab.internal.vertx.net.Transport;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.internal.ContextInternal;
import io.vertx.core.internal.VertxInternal;
import io.vertx.core.net.SocketAddress;
import java.time.Duration;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** All that a {@link ClientBuilder} has been told, and how a client is opened from it. */
record ClientSetup(
        String protocol,
        String cluster,
        String application,
        Map<Integer, SocketAddress> addresses,
        @Nullable PemFiles tls,
        Duration timeout,
        Duration retryAfter) {

    ClientSetup {
        if (addresses.isEmpty()) {
            throw new IllegalArgumentException("a client needs the address of at least one node");
        }
        addresses = Map.copyOf(addresses);
    }

    /** On an event loop of its own. */
    Future<ClusterClient> open() {
        return CallerContext.future(open(Vertx.vertx(Loop.dedicated()), true).toCompletionStage());
    }

    Future<ClusterClient> open(Vertx vertx) {
        return CallerContext.future(open(vertx, false).toCompletionStage());
    }

    long nodes() {
        return addresses.keySet().stream().mapToLong(Nodes::of).sum();
    }

    AddressBook addressBook() {
        AddressBook book = new AddressBook();
        addresses.forEach(book::put);
        return book;
    }

    Hello hello(int node) {
        return Hello.ofClient(cluster, protocol, application, Nodes.NONE, node);
    }

    private Future<ClusterClient> open(Vertx vertx, boolean ownsVertx) {
        Context caller = vertx.getOrCreateContext();
        ContextInternal context = caller.isEventLoopContext()
                ? (ContextInternal) caller
                : ((VertxInternal) vertx).createEventLoopContext();
        PemFiles files = tls;
        Future<Transport> loaded = files == null
                ? Future.succeededFuture(Transport.PLAIN)
                : context.executeBlocking(() -> Transport.load(vertx, files));
        return loaded.<ClusterClient>map(transport -> new TcpClient(context, this, transport, ownsVertx))
                .onFailure(cause -> {
                    if (ownsVertx) {
                        vertx.close();
                    }
                });
    }
}
