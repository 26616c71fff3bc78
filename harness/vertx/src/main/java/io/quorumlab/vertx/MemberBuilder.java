package io.quorumlab.vertx;

import io.quorumlab.api.Batching;
import io.quorumlab.api.Limits;
import io.quorumlab.api.Membership;
import io.quorumlab.api.Nodes;
import io.quorumlab.api.SnapshotPolicy;
import io.quorumlab.api.StateMachine;
import io.quorumlab.internal.node.HeapBudget;
import io.quorumlab.internal.node.NodeConfig;
import io.quorumlab.internal.vertx.net.AddressBook;
import io.quorumlab.internal.vertx.net.Arguments;
import io.quorumlab.internal.vertx.net.PemFiles;
import io.quorumlab.spi.Application;
import io.quorumlab.spi.Protocol;
import io.quorumlab.spi.Settings;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.net.SocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Describes a {@link ClusterMember}, and starts it. */
public final class MemberBuilder {
    private final Protocol<?> protocol;
    private final String cluster;
    private final int self;
    private final Map<Integer, SocketAddress> addresses = new TreeMap<>();
    private long founders;
    private @Nullable Path folder;
    private @Nullable SocketAddress listen;
    private @Nullable PemFiles tls;
    private @Nullable NodeMetrics metrics;
    private @Nullable Application application;
    private boolean firstBoot;
    private boolean plaintextAllowed;
    private Duration timeout = Duration.ofSeconds(10);
    private Settings settings = Settings.DEFAULT;
    private Batching batching = Batching.DEFAULT;
    private SnapshotPolicy snapshots = SnapshotPolicy.DEFAULT;
    private Limits limits = Limits.DEFAULT;
    private HeapBudget heap = new HeapBudget(Runtime.getRuntime().maxMemory());

    MemberBuilder(Protocol<?> protocol, String cluster, int self) {
        this.protocol = protocol;
        this.cluster = Arguments.checkName(cluster);
        this.self = Arguments.checkId(self);
    }

    /** One of the cluster's first voters, on loopback. */
    public MemberBuilder founder(int node, int port) {
        return founder(node, AddressBook.LOOPBACK, port);
    }

    /** One of the cluster's first voters. Every node names the same ones for ever, even those that have since left. */
    public MemberBuilder founder(int node, String host, int port) {
        joiner(node, host, port);
        founders |= Nodes.of(node);
        return this;
    }

    /** A node that was added later, or is about to be, on loopback. */
    public MemberBuilder joiner(int node, int port) {
        return joiner(node, AddressBook.LOOPBACK, port);
    }

    /** A node that was added later, or is about to be. A node must name itself and every member with a lower id. */
    public MemberBuilder joiner(int node, String host, int port) {
        SocketAddress address = Arguments.address(host, port);
        if (addresses.containsKey(Arguments.checkId(node))) {
            throw new IllegalArgumentException(Nodes.name(node) + " is named twice");
        }
        if (addresses.containsValue(address)) {
            throw new IllegalArgumentException("two nodes have the address " + address);
        }
        addresses.put(node, address);
        return this;
    }

    /** The {@link Nodes} set of first voters, for when some have left and so have no address. */
    public MemberBuilder founders(long nodes) {
        founders |= nodes;
        return this;
    }

    /** What to bind, if that is not the address at which the others reach this node. */
    public MemberBuilder listen(String host, int port) {
        listen = Arguments.address(host, port);
        return this;
    }

    /** Requires mutual TLS of every peer and client, which allows listening beyond loopback. */
    public MemberBuilder tls(Tls value) {
        tls = value.files();
        return this;
    }

    /** Publishes the node's figures. */
    public MemberBuilder metrics(NodeMetrics value) {
        metrics = value;
        return this;
    }

    /** Where the node keeps its data. */
    public MemberBuilder folder(Path path) {
        folder = path;
        return this;
    }

    /**
     * Says that this id has never run in this cluster. Without it a folder with no data is refused, because a node that
     * has forgotten its votes can elect two leaders. With it a folder that has data is refused, so it can't be left on.
     */
    public MemberBuilder firstBoot(boolean value) {
        firstBoot = value;
        return this;
    }

    /** Allows listening beyond loopback without TLS. Whoever reaches the port can then read and change all data. */
    public MemberBuilder allowPlaintext() {
        plaintextAllowed = true;
        return this;
    }

    /** How long an operation is retried; ten seconds unless set. */
    public MemberBuilder timeout(Duration value) {
        timeout = Arguments.checkTime(value);
        return this;
    }

    public MemberBuilder settings(Settings value) {
        settings = value;
        return this;
    }

    public MemberBuilder batching(Batching value) {
        batching = value;
        return this;
    }

    public MemberBuilder snapshots(SnapshotPolicy value) {
        snapshots = value;
        return this;
    }

    public MemberBuilder limits(Limits value) {
        limits = value;
        return this;
    }

    /** How much of the heap the node may fill, which sets its default quota. It is all of it unless set. */
    public MemberBuilder heapBytes(long value) {
        if (value < 1 << 20) {
            throw new IllegalArgumentException("a node needs a heap of at least 1 MiB");
        }
        heap = new HeapBudget(value);
        return this;
    }

    /**
     * Starts the node on an event loop of its own. The future completes once it has recovered and listens, which needs no
     * other node.
     *
     * @param machine in its initial state
     * @throws IllegalArgumentException if the description is incomplete, the protocol refuses the settings, or the quota doesn't fit the heap
     */
    public Future<ClusterMember> start(StateMachine machine) {
        return setup(machine).start(machine);
    }

    /** As {@link #start(StateMachine)}, but on one of the application's event loops, which other verticles may share. */
    public Future<ClusterMember> start(Vertx vertx, StateMachine machine) {
        return setup(machine).start(vertx, machine);
    }

    /** The application that a cluster file names. */
    MemberBuilder application(Application value) {
        application = value;
        return this;
    }

    /** A cluster file's name counts only for that application's own machine, since a program may start any other. */
    private String applicationOf(StateMachine machine) {
        String own = machine.applicationName();
        return own.isEmpty()
                        && application != null
                        && application.newStateMachine().getClass() == machine.getClass()
                ? application.name()
                : own;
    }

    private MemberSetup setup(StateMachine machine) {
        SocketAddress own = addresses.get(self);
        if (own == null) {
            throw new IllegalArgumentException(Nodes.name(self) + " has no address: name it as a founder or a joiner");
        }
        if (folder == null) {
            throw new IllegalArgumentException(Nodes.name(self) + " has no folder");
        }
        NodeConfig config = new NodeConfig(
                cluster,
                applicationOf(machine),
                self,
                Membership.ofVoters(founders),
                settings,
                batching,
                snapshots,
                limits);
        protocol.validate(settings, config.founding());
        return new MemberSetup(
                protocol,
                heap.fit(config),
                heap,
                Map.copyOf(addresses),
                listen == null ? own : listen,
                folder,
                firstBoot,
                tls,
                plaintextAllowed,
                timeout,
                metrics == null ? List.of() : List.of(metrics.observer()));
    }
}
