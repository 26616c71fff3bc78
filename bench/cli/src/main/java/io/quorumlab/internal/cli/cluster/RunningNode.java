package io.quorumlab.internal.cli.cluster;

import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.core.instrument.binder.system.UptimeMetrics;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import io.quorumlab.api.InputException;
import io.quorumlab.api.Nodes;
import io.quorumlab.api.StateMachine;
import io.quorumlab.etcd.server.EtcdServer;
import io.quorumlab.etcd.store.CoordinationStore;
import io.quorumlab.internal.node.HeapBudget;
import io.quorumlab.internal.storage.StorageException;
import io.quorumlab.internal.vertx.http.HealthServer;
import io.quorumlab.vertx.ClusterFile;
import io.quorumlab.vertx.ClusterMember;
import io.quorumlab.vertx.MemberBuilder;
import io.quorumlab.vertx.NodeMetrics;
import io.vertx.core.Future;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** One node of a cluster file with its application, and the servers in front of it. Its methods block. */
final class RunningNode implements AutoCloseable {
    private final ClusterFile.Node node;
    private final CompletableFuture<Void> stopped = new CompletableFuture<>();

    /** How to stop each part, the latest first. */
    private final Deque<Supplier<Future<Void>>> parts = new ArrayDeque<>();

    private RunningNode(ClusterFile.Node node) {
        this.node = node;
    }

    /** Starts one of the nodes, {@code sharers} in all, that share this JVM's heap. */
    static RunningNode start(ClusterFile file, int id, Path data, boolean firstBoot, int sharers) throws IOException {
        RunningNode running = new RunningNode(file.node(id));
        try {
            running.startParts(
                    file,
                    file.member(id)
                            .folder(data)
                            .firstBoot(firstBoot)
                            .heapBytes(Runtime.getRuntime().maxMemory() / sharers));
            return running;
        } catch (CompletionException | IllegalArgumentException e) {
            running.close();
            Throwable cause = e instanceof CompletionException ? e.getCause() : e;
            if (cause instanceof FileSystemException path) {
                throw path;
            }
            // A protocol refuses settings that don't suit its stored state with an IllegalArgumentException.
            if (cause instanceof IOException
                    || cause instanceof IllegalArgumentException
                    || cause instanceof HeapBudget.Exceeded) {
                String where = cause instanceof StorageException ? data + ": " : "";
                throw new InputException(Nodes.name(id) + " can't start: " + where + cause.getMessage());
            }
            throw e;
        }
    }

    /** Fails if the node stopped by itself, which it has then logged. */
    CompletableFuture<Void> stopped() {
        return stopped;
    }

    String describe() {
        return Nodes.name(node.id()) + " listens on " + node.listen()
                + (node.http() == null ? "" : ", with /health and /metrics on " + node.http())
                + (node.etcd() == null ? "" : ", and etcd's API on " + node.etcd());
    }

    @Override
    public void close() {
        while (!parts.isEmpty()) {
            join(parts.pop().get().otherwiseEmpty());
        }
    }

    private void startParts(ClusterFile file, MemberBuilder builder) {
        // Before the node, so that a first boot which finds this port taken leaves its folder unused.
        HealthServer health = node.http() == null ? null : startHealth(file, builder);
        StateMachine machine = file.application().newStateMachine();
        Consumer<ClusterMember> serveEtcd =
                machine instanceof CoordinationStore store ? startEtcd(file, store) : none -> {};
        ClusterMember member = join(builder.start(machine));
        parts.push(member::close);
        serveEtcd.accept(member);
        member.stopped().onSuccess(stopped::complete).onFailure(stopped::completeExceptionally);
        if (health != null) {
            health.watch(member);
        }
    }

    private Consumer<ClusterMember> startEtcd(ClusterFile file, CoordinationStore store) {
        EtcdServer etcd = join(EtcdServer.start(file, node.id()));
        parts.push(etcd::close);
        return member -> {
            etcd.serve(member, store);
            // Closed before the node too, so that clients move on at once and don't wait for one that has stopped.
            parts.push(etcd::close);
        };
    }

    private HealthServer startHealth(ClusterFile file, MemberBuilder builder) {
        PrometheusMeterRegistry registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
        new JvmMemoryMetrics().bindTo(registry);
        new UptimeMetrics().bindTo(registry);
        builder.metrics(new NodeMetrics(registry, node.id()));
        HealthServer health = join(HealthServer.start(file, node.id(), registry::scrape));
        parts.push(health::close);
        return health;
    }

    /** Unlike {@link Future#await}, this throws no checked exception unannounced. */
    static <T> T join(Future<T> future) {
        return future.toCompletionStage().toCompletableFuture().join();
    }
}
