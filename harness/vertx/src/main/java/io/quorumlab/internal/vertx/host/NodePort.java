package io.quorumlab.internal.vertx.host;

import io.quorumlab.internal.node.NodeConfig;
import io.quorumlab.internal.vertx.net.Connection;
import io.quorumlab.internal.vertx.net.Handshake;
import io.quorumlab.internal.vertx.net.Hello;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The one port on which a node accepts peers and clients. */
final class NodePort implements Handshake.Acceptor {
    private final NodeConfig config;
    private final String protocol;
    private final PeerLinks peers;
    private final ServedClients clients;
    private final Set<Handshake.Accept> handshakes = new LinkedHashSet<>();

    NodePort(NodeConfig config, String protocol, PeerLinks peers, ServedClients clients) {
        this.config = config;
        this.protocol = protocol;
        this.peers = peers;
        this.clients = clients;
    }

    void accept(Connection connection) {
        handshakes.add(new Handshake.Accept(connection, this, handshakes::remove));
    }

    void close() {
        List.copyOf(handshakes).forEach(Handshake.Accept::abandon);
        peers.close();
        clients.close();
    }

    @Override
    public @Nullable String objectionTo(Hello hello) {
        return hello.objectionOf(config, protocol);
    }

    @Override
    public int maxFrameBytes(Hello hello) {
        return hello.isClient() ? clients.maxFrameBytes() : Connection.MAX_FRAME_BYTES;
    }

    @Override
    public void onOpen(Hello hello, Connection connection) {
        if (hello.isClient()) {
            clients.accept(connection);
        } else {
            connection.slot().release();
            peers.accept(hello, connection);
        }
    }
}
