package io.quorumlab.internal.jmh;

import io.quorumlab.api.Batching;
import io.quorumlab.api.Bytes;
import io.quorumlab.api.Limits;
import io.quorumlab.api.Membership;
import io.quorumlab.api.Nodes;
import io.quorumlab.api.SnapshotPolicy;
import io.quorumlab.internal.client.Reply;
import io.quorumlab.internal.client.Request;
import io.quorumlab.internal.host.Disk;
import io.quorumlab.internal.host.Host;
import io.quorumlab.internal.node.Node;
import io.quorumlab.internal.node.NodeConfig;
import io.quorumlab.internal.node.NodeObserver;
import io.quorumlab.internal.node.NodeServer;
import io.quorumlab.internal.sim.EventQueue;
import io.quorumlab.internal.sim.SimDisk;
import io.quorumlab.kv.KvStore;
import io.quorumlab.spi.Decoder;
import io.quorumlab.spi.Protocol;
import io.quorumlab.spi.Rng;
import io.quorumlab.spi.Settings;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Whole nodes on one thread, with links and disks that take no time, and no checker: what is left is their own cost. */
final class MemoryCluster {
    private static final int LEADER = 1;

    private final Protocol<?> protocol;
    private final NodeObserver observer;
    private final EventQueue events = new EventQueue();
    private final List<Machine> machines = new ArrayList<>();
    private final Consumer<Reply> replies = this::onReply;
    private final long session;
    private Bytes lastResult = Bytes.EMPTY;
    private long nextSequence;
    private int unanswered;

    /** Boots the nodes, and returns once the first leads and has committed a session. */
    MemoryCluster(Protocol<?> protocol, int nodes, SnapshotPolicy snapshots, NodeObserver observer) {
        this.protocol = protocol;
        this.observer = observer;
        long all = IntStream.rangeClosed(1, nodes).mapToLong(Nodes::of).sum();
        Settings settings = Settings.DEFAULT.withPreferredLeader(LEADER);
        Nodes.forEach(
                all,
                node -> machines.add(new Machine(new NodeConfig(
                        "memory",
                        "kv",
                        node,
                        Membership.ofVoters(all),
                        settings,
                        Batching.DEFAULT,
                        snapshots,
                        Limits.DEFAULT))));
        machines.forEach(Machine::boot);
        machines.forEach(machine -> machines.forEach(machine::connect));
        runUntil(() -> machine(LEADER).node().status().leader() == LEADER);
        ask(new Request.OpenSession(0));
        runUntil(() -> unanswered == 0);
        session = new Decoder(lastResult).number();
    }

    MemoryCluster(Protocol<?> protocol, int nodes) {
        this(protocol, nodes, SnapshotPolicy.DEFAULT, NodeObserver.NONE);
    }

    /** Submits puts in one turn, and waits for their replies. */
    void commit(int commands) {
        long floor = nextSequence;
        for (int i = 0; i < commands; i++, nextSequence++) {
            ask(new Request.Write(nextSequence, session, nextSequence, floor, Puts.number(nextSequence)));
        }
        runUntil(() -> unanswered == 0);
    }

    /** Kills a follower and starts it again, and waits until it has applied all that is committed. */
    void restartFollower() {
        Machine follower = machine(LEADER + 1);
        long committed = machine(LEADER).node().status().commitIndex();
        follower.boot();
        for (Machine other : machines) {
            if (other != follower) {
                other.input(() -> other.node().onPeerDown(LEADER + 1));
                other.connect(follower);
                follower.connect(other);
            }
        }
        runUntil(() -> follower.node().status().appliedIndex() >= committed);
    }

    private void ask(Request request) {
        unanswered++;
        machine(LEADER).node().onRequest(request, replies);
        machine(LEADER).isTurnOpen = true;
    }

    private void onReply(Reply reply) {
        if (!(reply instanceof Reply.Done done)) {
            throw new IllegalStateException("the leader answered " + reply);
        }
        lastResult = done.result();
        unanswered--;
    }

    /** Time moves only when nothing else can happen, and the last instant is run to its end. */
    private void runUntil(BooleanSupplier isDone) {
        while (true) {
            boolean wasBusy = false;
            for (Machine machine : machines) {
                if (machine.isTurnOpen) {
                    machine.isTurnOpen = false;
                    machine.node().endTurn();
                    wasBusy = true;
                }
            }
            while (events.nextNanos() <= events.now()) {
                events.runNext();
                wasBusy = true;
            }
            if (!wasBusy) {
                if (isDone.getAsBoolean()) {
                    return;
                }
                events.runNext();
            }
        }
    }

    private Machine machine(int node) {
        return machines.get(node - 1);
    }

    private final class Machine implements Host {
        private final NodeConfig config;
        private final SimDisk platter = new SimDisk(events, 0, new Rng(0));
        private Disk disk = platter.attach(this::input);
        private @Nullable NodeServer node;
        private boolean isTurnOpen;
        private long wakeAt = Long.MAX_VALUE;

        Machine(NodeConfig config) {
            this.config = config;
        }

        NodeServer node() {
            return Objects.requireNonNull(node);
        }

        void boot() {
            disk = platter.attach(this::input);
            try {
                node = Node.recover(protocol, config, new KvStore(), new Rng(config.self()), observer, this);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
            input(node::start);
        }

        void connect(Machine peer) {
            if (peer != this) {
                input(() -> node().onPeerUp(peer.config.self()));
            }
        }

        void input(Runnable input) {
            input.run();
            isTurnOpen = true;
        }

        @Override
        public long now() {
            return events.now();
        }

        @Override
        public void wakeAt(long nanos) {
            if (nanos < wakeAt) {
                wakeAt = nanos;
                events.at(nanos, () -> {
                    if (wakeAt == nanos) {
                        wakeAt = Long.MAX_VALUE;
                        isTurnOpen = true;
                    }
                });
            }
        }

        @Override
        public void send(int peer, Bytes frame) {
            Machine receiver = machine(peer);
            events.after(0, () -> {
                receiver.node().onFrame(config.self(), frame);
                receiver.isTurnOpen = true;
            });
        }

        @Override
        public Disk disk() {
            return disk;
        }
    }
}
