package io.quorumlab.vertx;

import io.quorumlab.api.Bytes;
import io.quorumlab.api.Leadership;
import io.quorumlab.api.Limits;
import io.quorumlab.api.MembershipChange;
import io.quorumlab.api.NodeStatus;
import io.quorumlab.api.Nodes;
import io.quorumlab.api.Outcome;
import io.quorumlab.api.ReadMode;
import io.quorumlab.api.ReplicatedLog;
import io.quorumlab.internal.client.Client;
import io.quorumlab.internal.client.ClientLinks;
import io.quorumlab.internal.client.Reply;
import io.quorumlab.internal.client.Request;
import io.quorumlab.internal.node.NodeConfig;
import io.quorumlab.internal.node.NodeObserver;
import io.quorumlab.internal.vertx.Loop;
import io.quorumlab.internal.vertx.host.Turns;
import io.quorumlab.internal.vertx.net.AddressBook;
import io.quorumlab.internal.vertx.net.Arguments;
import io.quorumlab.internal.vertx.net.Hello;
import io.quorumlab.internal.vertx.net.TcpClientLinks;
import io.quorumlab.spi.Rng;
import io.vertx.core.net.NetClient;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * A {@link Client} on a node's own event loop. It calls that node directly, and the others over TCP. All but the methods
 * of {@link ReplicatedLog} run on the loop.
 */
final class EmbeddedLog implements ReplicatedLog {
    private static final String STOPPED = "the node has stopped";

    private final NodeConfig config;
    private final String protocol;
    private final AddressBook addresses;
    private final long timeoutNanos;
    private final AtomicInteger admitted = new AtomicInteger();
    private final Outstanding outstanding = new Outstanding();
    private final List<Consumer<Leadership>> listeners = new ArrayList<>();
    private @Nullable Attached attached;
    private Leadership.@Nullable Gained leadership;
    private boolean closed;

    private record Attached(Loop loop, Turns turns, Client client) {}

    EmbeddedLog(NodeConfig config, String protocol, AddressBook addresses, long timeoutNanos) {
        this.config = config;
        this.protocol = protocol;
        this.addresses = addresses;
        this.timeoutNanos = timeoutNanos;
    }

    void attach(Loop loop, Turns turns, NetClient sockets) {
        IntFunction<Hello> hello = node -> Hello.ofClient(config.cluster(), protocol, config.self(), node);
        Function<ClientLinks.Inbox, ClientLinks> connect = inbox -> {
            ClientLinks remote = new TcpClientLinks(loop, sockets, addresses, hello, inbox);
            Consumer<Reply> replies = new LocalReplies(loop, reply -> inbox.onReply(config.self(), reply));
            return (node, request) -> {
                if (node == config.self()) {
                    turns.onRequest(request, replies);
                } else if (!closed) {
                    remote.send(node, request);
                }
            };
        };
        long retryAfterNanos = config.settings().timing().electionMinNanos() / 2;
        attached = new Attached(
                loop,
                turns,
                new Client(
                        loop,
                        connect,
                        config.founding().voters(),
                        retryAfterNanos,
                        new Rng(ThreadLocalRandom.current().nextLong())));
    }

    /** Watches the node for changes of leader, and acts on them after its turn. */
    NodeObserver observer() {
        return new NodeObserver() {
            @Override
            public void leading(long epoch) {
                node().loop().after(0, () -> onLeader(config.self(), new Leadership.Gained(epoch)));
            }

            @Override
            public void following(int leader) {
                node().loop().after(0, () -> onLeader(leader, null));
            }

            @Override
            public void campaigning(long round, String reason) {
                following(Nodes.NONE);
            }
        };
    }

    void close() {
        closed = true;
        setLeadership(null);
        outstanding.abandon(STOPPED);
    }

    @Override
    public CompletionStage<Outcome> submit(Bytes command) {
        return begin(false, command.length(), done -> node().client().submit(command, timeoutNanos, done));
    }

    @Override
    public CompletionStage<Outcome> read(Bytes query, ReadMode mode) {
        return begin(true, query.length(), done -> {
            if (mode == ReadMode.LOCAL) {
                readHere(query, done);
            } else {
                node().client().read(query, mode, false, timeoutNanos, done);
            }
        });
    }

    @Override
    public CompletionStage<Outcome> changeMembership(MembershipChange change) {
        return begin(false, 0, done -> node().client().changeMembership(change, timeoutNanos, done));
    }

    @Override
    public CompletionStage<Outcome> transferLeadership(int node) {
        Arguments.checkId(node);
        return begin(false, 0, done -> node().client().transferLeadership(node, timeoutNanos, done));
    }

    @Override
    public CompletionStage<NodeStatus> status() {
        CompletableFuture<NodeStatus> status = new CompletableFuture<>();
        whileRunning(
                () -> status.complete(node().turns().server().status()),
                () -> status.completeExceptionally(new IllegalStateException(STOPPED)));
        return status;
    }

    @Override
    public void onLeadership(Consumer<Leadership> listener) {
        Runnable subscribe = () -> {
            listeners.add(listener);
            if (leadership != null) {
                listener.accept(leadership);
            }
        };
        whileRunning(subscribe, () -> {});
    }

    private CompletionStage<Outcome> begin(boolean isRead, int bytes, Consumer<Consumer<Outcome>> action) {
        Limits limits = config.limits();
        if (bytes > limits.commandBytes()) {
            return notDone(bytes + " bytes is above the limit of " + limits.commandBytes());
        }
        if (admitted.incrementAndGet() > limits.waitingRequests()) {
            admitted.decrementAndGet();
            return notDone("busy: " + limits.waitingRequests() + " operations are outstanding");
        }
        Operation operation = new Operation(isRead);
        Runnable start = () -> {
            outstanding.add(operation);
            action.accept(operation);
        };
        whileRunning(start, () -> operation.end(new Outcome.NotDone(STOPPED)));
        return operation.outcome;
    }

    private void readHere(Bytes query, Consumer<Outcome> done) {
        Consumer<Reply> conclude = reply -> done.accept(
                reply instanceof Reply.Done answer
                        ? new Outcome.Done(answer.result())
                        : new Outcome.NotDone(reply instanceof Reply.Refused refused ? refused.reason() : "busy"));
        node().turns()
                .onRequest(new Request.Read(0, ReadMode.LOCAL, true, query), new LocalReplies(node().loop(), conclude));
    }

    private void onLeader(int leader, Leadership.@Nullable Gained gained) {
        if (closed || !node().turns().isRunning()) {
            return;
        }
        if (leader != Nodes.NONE) {
            node().client()
                    .setNodes(node().turns().server().status().membership().members() | Nodes.of(leader));
            node().client().preferNode(leader);
        }
        setLeadership(gained);
    }

    private void setLeadership(Leadership.@Nullable Gained gained) {
        if (leadership != null) {
            announce(new Leadership.Lost(leadership.epoch()));
        }
        leadership = gained;
        if (gained != null) {
            announce(gained);
        }
    }

    /** Each listener gets an action of its own, so that one that throws affects no other. */
    private void announce(Leadership change) {
        listeners.forEach(listener -> node().loop().execute(() -> listener.accept(change)));
    }

    private void whileRunning(Runnable action, Runnable otherwise) {
        if (!node().loop().execute(() -> (closed || !node().turns().isRunning() ? otherwise : action).run())) {
            otherwise.run();
        }
    }

    private Attached node() {
        return Objects.requireNonNull(attached);
    }

    private static CompletionStage<Outcome> notDone(String reason) {
        return CompletableFuture.completedFuture(new Outcome.NotDone(reason));
    }

    private final class Operation extends Outstanding.Operation {
        final CompletableFuture<Outcome> outcome = new CompletableFuture<>();

        Operation(boolean isRead) {
            super(isRead);
        }

        @Override
        void end(Outcome result) {
            admitted.decrementAndGet();
            outcome.complete(result);
        }
    }

    /** Holds the local node's replies until its turn is over, so that no application code runs inside one. */
    private static final class LocalReplies implements Consumer<Reply> {
        private final Loop loop;
        private final Consumer<Reply> receiver;
        private List<Reply> held = new ArrayList<>();

        LocalReplies(Loop loop, Consumer<Reply> receiver) {
            this.loop = loop;
            this.receiver = receiver;
        }

        @Override
        public void accept(Reply reply) {
            if (held.isEmpty()) {
                loop.execute(this::deliver);
            }
            held.add(reply);
        }

        private void deliver() {
            List<Reply> replies = held;
            held = new ArrayList<>();
            replies.forEach(receiver);
        }
    }
}
