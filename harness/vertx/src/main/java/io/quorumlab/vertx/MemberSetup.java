package io.quorumlab.vertx;

import io.quorumlab.api.Nodes;
import io.quorumlab.api.StateMachine;
import io.quorumlab.internal.config.Units;
import io.quorumlab.internal.host.Folder;
import io.quorumlab.internal.host.Host;
import io.quorumlab.internal.node.HeapBudget;
import io.quorumlab.internal.node.Node;
import io.quorumlab.internal.node.NodeConfig;
import io.quorumlab.internal.node.NodeObserver;
import io.quorumlab.internal.node.NodeServer;
import io.quorumlab.internal.storage.FileNames;
import io.quorumlab.internal.storage.Identity;
import io.quorumlab.internal.storage.LeaseFile;
import io.quorumlab.internal.storage.StoredState;
import io.quorumlab.internal.vertx.CallerContext;
import io.quorumlab.internal.vertx.Loop;
import io.quorumlab.internal.vertx.host.FileFolder;
import io.quorumlab.internal.vertx.host.NodeVerticle;
import io.quorumlab.internal.vertx.net.AddressBook;
import io.quorumlab.internal.vertx.net.PemFiles;
import io.quorumlab.spi.Protocol;
import io.quorumlab.spi.Rng;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.net.SocketAddress;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * All that a {@link MemberBuilder} has been told, and how a member is put together from it.
 *
 * @param listen what to bind
 * @param observers watch the node, on its event loop
 */
record MemberSetup(
        Protocol<?> protocol,
        NodeConfig config,
        HeapBudget heap,
        Map<Integer, SocketAddress> addresses,
        SocketAddress listen,
        Path folder,
        boolean firstBoot,
        @Nullable PemFiles tls,
        boolean plaintextAllowed,
        Duration timeout,
        List<NodeObserver> observers) {

    private static final Logger LOG = LoggerFactory.getLogger(ClusterMember.class);

    /** On an event loop of its own. */
    Future<ClusterMember> start(StateMachine machine) {
        MemberVerticle verticle = verticle(machine);
        // Making a Vert.x instance blocks, and the caller may be an event loop.
        Executor boot = task -> new Thread(task, "quorumlab-boot").start();
        return CallerContext.future(CompletableFuture.supplyAsync(() -> Vertx.vertx(Loop.dedicated()), boot)
                .thenCompose(own -> verticle.deployOn(own, true)));
    }

    Future<ClusterMember> start(Vertx vertx, StateMachine machine) {
        return CallerContext.future(verticle(machine).deployOn(vertx, false));
    }

    private MemberVerticle verticle(StateMachine machine) {
        AddressBook book = new AddressBook();
        addresses.forEach(book::put);
        EmbeddedLog log = new EmbeddedLog(config, protocol.name(), book, timeout.toNanos());
        List<NodeObserver> watchers = new ArrayList<>(List.of(log.observer(), new EventLogger(config.self())));
        watchers.addAll(observers);
        NodeServer.Factory factory = host -> recover(machine, NodeObserver.all(watchers), host);
        NodeVerticle.Setup setup = new NodeVerticle.Setup(config, protocol.name(), listen, book, this::open, factory);
        return new MemberVerticle(setup, log, tls, plaintextAllowed);
    }

    private NodeServer recover(StateMachine machine, NodeObserver observer, Host host) throws IOException {
        Rng random = new Rng(new SecureRandom().nextLong());
        NodeServer node = heap.load(() -> Node.recover(protocol, config, machine, random, observer, host, heap));
        keepEarlierPromise(host.disk().folder());
        return node;
    }

    /**
     * A restarted replica helps elect nobody for the length of a lease. If that has been shortened, a leader that has not
     * restarted may still count on the longer one, so the node stays away until that has run out.
     */
    private void keepEarlierPromise(Folder data) throws IOException {
        Identity owner = new Identity(config.cluster(), protocol.name(), config.self());
        long earlierNanos = LeaseFile.readNanos(data, owner);
        long promiseNanos = config.settings().lease().promiseNanos();
        if (earlierNanos > promiseNanos) {
            LOG.info(
                    "{}: waits {} for any lease that it promised before lease.length was lowered",
                    Nodes.name(config.self()),
                    Units.formatNanos(earlierNanos));
            try {
                TimeUnit.NANOSECONDS.sleep(earlierNanos);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new InterruptedIOException("stopped while a lease was running out");
            }
        }
        if (earlierNanos != promiseNanos) {
            LeaseFile.write(data, owner, promiseNanos);
        }
    }

    private NodeVerticle.Storage open() throws IOException {
        if (!firstBoot && !Files.isDirectory(folder)) {
            throw noData();
        }
        FileFolder locked = FileFolder.lock(folder);
        try {
            List<String> data = FileNames.dataIn(locked);
            if (!firstBoot && data.isEmpty()) {
                throw noData();
            }
            if (firstBoot && !data.isEmpty()) {
                throw FileNames.segmentsIn(locked).isEmpty() ? namesTaken(data) : notFirstBoot();
            }
        } catch (IOException e) {
            locked.close();
            throw e;
        }
        return new NodeVerticle.Storage(locked, () -> {
            try (locked) {
                StoredState.seal(locked);
            }
        });
    }

    private IOException notFirstBoot() {
        return new IOException(
                folder + " already holds a node's data, so this is not a first boot. Start it without that.");
    }

    private IOException namesTaken(List<String> files) {
        return new IOException(
                folder + " holds " + files + ", and a node would replace or delete files of those names. If"
                        + " they are yours, choose another folder. If they are left from a node that has lost its log, remove"
                        + " that node from the cluster and add it under a new id.");
    }

    private IOException noData() {
        return new IOException(
                folder + " holds no data. If this node has never run, start it once as a first boot. If its"
                        + " data was lost, remove it from the cluster and add it under a new id.");
    }
}
