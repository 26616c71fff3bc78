package io.quorumlab.vertx;

import io.quorumlab.api.Batching;
import io.quorumlab.api.InputException;
import io.quorumlab.api.Limits;
import io.quorumlab.api.Nodes;
import io.quorumlab.api.SnapshotPolicy;
import io.quorumlab.internal.config.Catalog;
import io.quorumlab.spi.Application;
import io.quorumlab.spi.Protocol;
import io.quorumlab.spi.Settings;
import io.vertx.core.net.SocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One description of a cluster, from which each node and each client takes its part.
 *
 * <pre>{@code
 * format: 1
 * cluster: orders
 * protocol: NAME
 * founders: [n1, n2, n3]
 * nodes:
 *   n1: 127.0.0.1:7001
 *   n2: 127.0.0.1:7002
 *   n3: {address: 127.0.0.1:7003, http: 127.0.0.1:9003, data: /var/lib/orders}
 * }</pre>
 *
 * @param founders the {@link Nodes} set of the first voters; those that have left need not be among the {@code nodes}
 * @param nodes in the order of their ids
 * @param tls the folder of {@link Tls#in}, where a node's files have its name and a client's are called {@code client}
 */
public record ClusterFile(
        String cluster,
        Protocol<?> protocol,
        Application application,
        long founders,
        List<Node> nodes,
        @Nullable Path tls,
        boolean allowPlaintext,
        Settings settings,
        Batching batching,
        SnapshotPolicy snapshots,
        Limits limits) {

    public ClusterFile {
        nodes = List.copyOf(nodes);
    }

    /**
     * One node's own part.
     *
     * @param address where peers and clients reach it
     * @param listen what it binds, which differs from its address behind a proxy or a translation
     * @param http where it serves its health and metrics, if anywhere
     * @param etcd where it serves etcd's API, if anywhere
     */
    public record Node(
            int id,
            SocketAddress address,
            SocketAddress listen,
            @Nullable SocketAddress http,
            @Nullable SocketAddress etcd,
            Path data) {}

    /**
     * Reads a file that may name any protocol and application on the class path.
     *
     * @throws InputException for any mistake in it
     */
    public static ClusterFile read(Path file) {
        return ClusterFileReader.read(
                file, Catalog.discover(Thread.currentThread().getContextClassLoader()));
    }

    /** As {@link #read(Path)}, for a file that may name only these protocols and applications. */
    public static ClusterFile read(Path file, List<Protocol<?>> protocols, List<Application> applications) {
        return ClusterFileReader.read(file, new Catalog(protocols, applications));
    }

    /** The {@link Nodes} set of the {@link #nodes}. */
    public long ids() {
        return nodes.stream().mapToLong(node -> Nodes.of(node.id())).sum();
    }

    public Node node(int id) {
        return nodes.stream()
                .filter(node -> node.id() == id)
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException(Nodes.name(id) + " is not in the cluster file"));
    }

    /** One node, ready to start; on a first boot, once it has been told so. */
    public MemberBuilder member(int id) {
        Node own = node(id);
        MemberBuilder builder = ClusterMember.builder(protocol, cluster, id)
                .application(application)
                .founders(founders)
                .listen(own.listen().host(), own.listen().port())
                .folder(own.data())
                .settings(settings)
                .batching(batching)
                .snapshots(snapshots)
                .limits(limits);
        nodes.forEach(node ->
                builder.joiner(node.id(), node.address().host(), node.address().port()));
        if (tls != null) {
            builder.tls(Tls.in(tls, Nodes.name(id)));
        }
        return allowPlaintext ? builder.allowPlaintext() : builder;
    }

    /** A client, ready to open. It tries another node after half the lowest election timeout. */
    public ClientBuilder client() {
        ClientBuilder builder = ClusterClient.builder(protocol.name(), cluster)
                .application(application.name())
                .retryAfter(Duration.ofNanos(settings.timing().electionMinNanos() / 2));
        nodes.forEach(node ->
                builder.node(node.id(), node.address().host(), node.address().port()));
        return tls == null ? builder : builder.tls(Tls.in(tls, "client"));
    }
}
