package io.quorumlab.vertx;

import io.quorumlab.api.Bytes;
import io.quorumlab.api.MembershipChange;
import io.quorumlab.api.NodeStatus;
import io.quorumlab.api.Nodes;
import io.quorumlab.api.Outcome;
import io.quorumlab.api.ReadMode;
import io.quorumlab.api.Scheduler;
import io.quorumlab.internal.client.Client;
import io.quorumlab.internal.client.ClientLinks;
import io.quorumlab.internal.vertx.CallerContext;
import io.quorumlab.internal.vertx.Loop;
import io.quorumlab.internal.vertx.net.AddressBook;
import io.quorumlab.internal.vertx.net.Arguments;
import io.quorumlab.internal.vertx.net.Hello;
import io.quorumlab.internal.vertx.net.PemFiles;
import io.quorumlab.internal.vertx.net.TcpClientLinks;
import io.quorumlab.internal.vertx.net.Transport;
import io.quorumlab.spi.Rng;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.core.internal.ContextInternal;
import io.vertx.core.internal.VertxInternal;
import io.vertx.core.net.NetClient;
import io.vertx.core.net.SocketAddress;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** A {@link Client} on an event loop, which any thread may call. */
final class TcpClient implements ClusterClient {
    /** With this much outstanding, the next operation is not done. Each counts for its bytes and an overhead. */
    static final long MAX_OUTSTANDING_BYTES = 24 << 20;

    static final int OVERHEAD_BYTES = 384;

    private static final String CLOSED = "the client is closed";

    private final ContextInternal context;
    private final Loop loop;
    private final long timeoutNanos;
    private final boolean ownsVertx;
    private final NetClient sockets;
    private final TcpClientLinks links;
    private final Client client;
    private final StatusCalls statuses;
    private final AtomicLong outstandingBytes = new AtomicLong();
    private final Outstanding outstanding = new Outstanding();
    private boolean closed;

    record Setup(
            Map<Integer, SocketAddress> addresses,
            IntFunction<Hello> hello,
            @Nullable PemFiles tls,
            Duration timeout,
            Duration retryAfter) {}

    private TcpClient(ContextInternal context, Setup setup, Transport transport, boolean ownsVertx) {
        this.context = context;
        this.loop = new Loop(context);
        this.timeoutNanos = setup.timeout().toNanos();
        this.ownsVertx = ownsVertx;
        this.sockets = context.owner().createNetClient(transport.secure(TcpClientLinks.options()));
        AddressBook addresses = new AddressBook();
        setup.addresses().forEach(addresses::put);
        Function<ClientLinks.Inbox, TcpClientLinks> connect =
                inbox -> new TcpClientLinks(loop, sockets, addresses, setup.hello(), inbox);
        this.statuses = new StatusCalls(loop, connect, timeoutNanos);
        TcpClientLinks[] made = new TcpClientLinks[1];
        this.client = new Client(
                new UntilClosed(),
                inbox -> made[0] = connect.apply(inbox),
                setup.addresses().keySet().stream().mapToLong(Nodes::of).sum(),
                setup.retryAfter().toNanos(),
                new Rng(ThreadLocalRandom.current().nextLong()));
        this.links = made[0];
    }

    /** If {@code ownsVertx}, that is closed with the client, or as soon as the client fails to open. */
    static Future<ClusterClient> open(Setup setup, Vertx vertx, boolean ownsVertx) {
        Context caller = vertx.getOrCreateContext();
        ContextInternal context = caller.isEventLoopContext()
                ? (ContextInternal) caller
                : ((VertxInternal) vertx).createEventLoopContext();
        PemFiles tls = setup.tls();
        Future<Transport> loaded = tls == null
                ? Future.succeededFuture(Transport.PLAIN)
                : context.executeBlocking(() -> Transport.load(vertx, tls));
        return CallerContext.future(
                loaded.<ClusterClient>map(transport -> new TcpClient(context, setup, transport, ownsVertx))
                        .onFailure(cause -> {
                            if (ownsVertx) {
                                vertx.close();
                            }
                        })
                        .toCompletionStage());
    }

    @Override
    public Context context() {
        return context;
    }

    @Override
    public Future<Outcome> submit(Bytes command) {
        return begin(false, command.length(), done -> client.submit(command, timeoutNanos, done));
    }

    @Override
    public Future<Outcome> read(Bytes query, ReadMode mode) {
        return begin(
                true, query.length(), done -> client.read(query, mode, mode == ReadMode.LOCAL, timeoutNanos, done));
    }

    @Override
    public Future<Outcome> changeMembership(MembershipChange change) {
        return begin(false, 0, done -> client.changeMembership(change, timeoutNanos, done));
    }

    @Override
    public Future<Outcome> transferLeadership(int node) {
        Arguments.checkId(node);
        return begin(false, 0, done -> client.transferLeadership(node, timeoutNanos, done));
    }

    @Override
    public Future<NodeStatus> status(int node) {
        Arguments.checkId(node);
        Promise<NodeStatus> status = CallerContext.promise();
        whileOpen(() -> statuses.ask(node, status), () -> status.fail(new IllegalStateException(CLOSED)));
        return status.future();
    }

    @Override
    public Future<Void> close() {
        Promise<Void> ended = CallerContext.promise();
        whileOpen(() -> shutDown().onComplete(ended), ended::complete);
        return ended.future();
    }

    private Future<Void> shutDown() {
        closed = true;
        links.close();
        statuses.close();
        outstanding.abandon(CLOSED);
        return ownsVertx ? context.owner().close() : sockets.close();
    }

    private Future<Outcome> begin(boolean isRead, int bytes, Consumer<Operation> action) {
        Operation operation = new Operation(isRead, (long) bytes + OVERHEAD_BYTES, action);
        if (outstandingBytes.getAndAdd(operation.bytes) >= MAX_OUTSTANDING_BYTES) {
            operation.complete(new Outcome.NotDone("busy: too many operations are outstanding"));
        } else if (isOwnTurn()) {
            operation.run();
        } else if (!loop.execute(operation)) {
            operation.complete(new Outcome.NotDone(CLOSED));
        }
        return operation.outcome.future();
    }

    private boolean isOwnTurn() {
        return Vertx.currentContext() == context && context.inThread();
    }

    private void whileOpen(Runnable action, Runnable otherwise) {
        if (!loop.execute(() -> (closed ? otherwise : action).run())) {
            otherwise.run();
        }
    }

    private Outcome explained(Outcome outcome) {
        if (outcome instanceof Outcome.NotDone failure) {
            return new Outcome.NotDone(links.withTroubles(failure.reason()));
        }
        return outcome instanceof Outcome.Unknown failure
                ? new Outcome.Unknown(links.withTroubles(failure.reason()))
                : outcome;
    }

    private final class Operation extends Outstanding.Operation implements Runnable {
        final Promise<Outcome> outcome = CallerContext.promise();
        final long bytes;
        private final Consumer<Operation> action;

        Operation(boolean isRead, long bytes, Consumer<Operation> action) {
            super(isRead);
            this.bytes = bytes;
            this.action = action;
        }

        @Override
        public void run() {
            if (closed) {
                complete(new Outcome.NotDone(CLOSED));
            } else {
                outstanding.add(this);
                action.accept(this);
            }
        }

        @Override
        void end(Outcome result) {
            complete(closed ? result : explained(result));
        }

        void complete(Outcome result) {
            outstandingBytes.addAndGet(-bytes);
            try {
                outcome.complete(result);
            } catch (RuntimeException e) {
                // From a handler of a caller without a context. It must not cut the client's own work short.
                context.reportException(e);
            }
        }
    }

    /** Ends the client's retries, which would otherwise outlive it on a shared event loop. */
    private final class UntilClosed implements Scheduler {
        @Override
        public long now() {
            return loop.now();
        }

        @Override
        public void at(long nanos, Runnable action) {
            if (!closed) {
                loop.at(nanos, action);
            }
        }
    }
}
