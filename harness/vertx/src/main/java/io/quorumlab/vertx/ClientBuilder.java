package io.quorumlab.vertx;

import io.quorumlab.api.Nodes;
import io.quorumlab.api.StateMachine;
import io.quorumlab.internal.vertx.Loop;
import io.quorumlab.internal.vertx.net.AddressBook;
import io.quorumlab.internal.vertx.net.Arguments;
import io.quorumlab.internal.vertx.net.Hello;
import io.quorumlab.internal.vertx.net.PemFiles;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.net.SocketAddress;
import java.time.Duration;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Describes a {@link ClusterClient}, and opens it. */
public final class ClientBuilder {
    private final String protocol;
    private final String cluster;
    private final Map<Integer, SocketAddress> addresses = new TreeMap<>();
    private String application = "";
    private @Nullable PemFiles tls;
    private Duration timeout = Duration.ofSeconds(10);
    private Duration retryAfter = Duration.ofMillis(150);

    ClientBuilder(String protocol, String cluster) {
        this.protocol = protocol;
        this.cluster = Arguments.checkName(cluster);
    }

    /** A node on loopback. */
    public ClientBuilder node(int node, int port) {
        return node(node, AddressBook.LOOPBACK, port);
    }

    /** Name every node that may lead: a redirect gives an id, not an address. */
    public ClientBuilder node(int node, String host, int port) {
        addresses.put(Arguments.checkId(node), Arguments.address(host, port));
        return this;
    }

    /** Has nodes of any other {@link StateMachine#applicationName} refuse this client, whose commands they would misread. */
    public ClientBuilder application(String name) {
        application = name;
        return this;
    }

    public ClientBuilder tls(Tls value) {
        tls = value.files();
        return this;
    }

    /** How long an operation is retried; ten seconds unless set. */
    public ClientBuilder timeout(Duration value) {
        timeout = Arguments.checkTime(value);
        return this;
    }

    /** How long a node may take to answer before another is tried; 150 ms unless set. */
    public ClientBuilder retryAfter(Duration value) {
        retryAfter = Arguments.checkTime(value);
        return this;
    }

    /** Opens a client on an event loop of its own. Nodes are dialled when they are first needed. Blocks briefly. */
    public Future<ClusterClient> open() {
        return TcpClient.open(setup(), Vertx.vertx(Loop.dedicated()), true);
    }

    /** Opens a client on the caller's event loop, or on one of {@code vertx} if the caller has none. */
    public Future<ClusterClient> open(Vertx vertx) {
        return TcpClient.open(setup(), vertx, false);
    }

    private TcpClient.Setup setup() {
        if (addresses.isEmpty()) {
            throw new IllegalArgumentException("a client needs the address of at least one node");
        }
        String named = application;
        return new TcpClient.Setup(
                Map.copyOf(addresses),
                node -> Hello.ofClient(cluster, protocol, named, Nodes.NONE, node),
                tls,
                timeout,
                retryAfter);
    }
}
