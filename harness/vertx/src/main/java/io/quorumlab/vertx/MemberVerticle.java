package io.quorumlab.vertx;

import io.quorumlab.api.Nodes;
import io.quorumlab.api.ReplicatedLog;
import io.quorumlab.internal.node.Node;
import io.quorumlab.internal.node.NodeServer;
import io.quorumlab.internal.vertx.CallerContext;
import io.quorumlab.internal.vertx.host.NodeVerticle;
import io.quorumlab.internal.vertx.net.Arguments;
import io.quorumlab.internal.vertx.net.PemFiles;
import io.quorumlab.internal.vertx.net.TcpClientLinks;
import io.quorumlab.internal.vertx.net.Transport;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A node with an {@link EmbeddedLog} on its event loop. It undeploys itself if the node fails. */
final class MemberVerticle extends NodeVerticle {
    private static final Logger LOG = LoggerFactory.getLogger(ClusterMember.class);

    private final Setup setup;
    private final EmbeddedLog log;
    private final @Nullable PemFiles tls;
    private final boolean plaintextAllowed;
    private final CompletableFuture<Void> stopped = new CompletableFuture<>();
    private Transport transport = Transport.PLAIN;
    private boolean ownsVertx;
    private boolean isStopping;
    private volatile @Nullable Throwable failure;

    MemberVerticle(Setup setup, EmbeddedLog log, @Nullable PemFiles tls, boolean plaintextAllowed) {
        super(setup);
        this.setup = setup;
        this.log = log;
        this.tls = tls;
        this.plaintextAllowed = plaintextAllowed;
    }

    /** Starts the node. If {@code owned}, {@code host} is closed once the node has stopped or has failed to start. */
    CompletionStage<ClusterMember> deployOn(Vertx host, boolean owned) {
        ownsVertx = owned;
        CompletableFuture<ClusterMember> started = new CompletableFuture<>();
        host.deployVerticle(this)
                .onSuccess(id -> started.complete(new Member()))
                .onFailure(cause -> (owned ? host.close() : Future.succeededFuture())
                        .onComplete(closed -> started.completeExceptionally(cause)));
        return started;
    }

    @Override
    public Future<?> start() {
        return context.executeBlocking(() -> Transport.forListening(vertx, setup.listen(), tls, plaintextAllowed))
                .compose(chosen -> {
                    transport = chosen;
                    return super.start();
                });
    }

    @Override
    public Transport transport() {
        return transport;
    }

    @Override
    public Future<?> stop() {
        boolean byApplication = !isStopping;
        isStopping = true;
        log.close();
        return byApplication ? super.stop().andThen(ended -> announce(ended.cause())) : super.stop();
    }

    @Override
    public void onRecovered() {
        log.attach(loop(), process().turns(), vertx.createNetClient(transport.secure(TcpClientLinks.options())));
    }

    @Override
    protected void onIdle(NodeServer idle) {
        if (failure == null && idle instanceof Node<?> node) {
            try {
                node.saveSightings();
            } catch (IOException e) {
                LOG.warn(
                        "{}: can't save what it last saw of its peers: {}",
                        Nodes.name(setup.config().self()),
                        e.toString());
            }
        }
    }

    @Override
    public void onFailure(Throwable cause) {
        String name = Nodes.name(setup.config().self());
        if (cause instanceof IOException) {
            String message = name + " has stopped, as its data folder failed: " + cause.getMessage()
                    + ". Start it again once the disk is sound and has room.";
            LOG.error(message);
            failure = new IOException(message, cause);
        } else {
            LOG.error("{} has stopped", name, cause);
            failure = cause;
        }
        // Later, as the node may have failed in its first call, before its deployment was complete.
        loop().after(0, this::shutDown);
    }

    private void shutDown() {
        loop().execute(() -> {
            if (!isStopping) {
                isStopping = true;
                Future<Void> undeployed = vertx.undeploy(context.deploymentID());
                undeployed.onComplete(ended ->
                        (ownsVertx ? vertx.close() : undeployed).onComplete(closed -> announce(ended.cause())));
            }
        });
    }

    private void announce(@Nullable Throwable whileStopping) {
        Throwable cause = failure != null ? failure : whileStopping;
        if (cause == null) {
            stopped.complete(null);
        } else {
            stopped.completeExceptionally(cause);
        }
    }

    /** What the application holds. */
    private final class Member implements ClusterMember {
        @Override
        public ReplicatedLog log() {
            return log;
        }

        @Override
        public void setAddress(int node, String host, int port) {
            setup.addresses().put(Arguments.checkId(node), Arguments.address(host, port));
        }

        @Override
        public Future<Void> stopped() {
            return CallerContext.future(stopped);
        }

        @Override
        public Future<Void> close() {
            shutDown();
            return stopped();
        }
    }
}
