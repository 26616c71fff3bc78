package io.quorumlab.internal.vertx.host;

import io.quorumlab.api.Bytes;
import io.quorumlab.api.Nodes;
import io.quorumlab.internal.host.Host;
import io.quorumlab.internal.node.NodeConfig;
import io.quorumlab.internal.vertx.Loop;
import io.quorumlab.internal.vertx.net.AddressBook;
import io.quorumlab.internal.vertx.net.Connection;
import io.quorumlab.internal.vertx.net.Handshake;
import io.quorumlab.internal.vertx.net.Hello;
import io.quorumlab.internal.vertx.net.Transport;
import io.vertx.core.Vertx;
import io.vertx.core.net.NetClient;
import io.vertx.core.net.NetClientOptions;
import io.vertx.core.net.SocketAddress;
import java.util.Arrays;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** A node's links to all others. Each is dialled and redialled by itself, so a dead peer delays no other. */
final class PeerLinks {
    private static final long MIN_PERIOD_NANOS = 2_000_000;
    private static final int MIN_CONNECT_MILLIS = 100;

    private final Loop loop;
    private final NodeConfig config;
    private final AddressBook addresses;
    private final IntFunction<Hello> hello;
    private final Turns turns;
    private final NetClient sockets;
    private final PeerLink[] links = new PeerLink[Nodes.SLOTS];
    private long unflushed;
    private boolean closed;

    PeerLinks(
            Vertx vertx,
            Loop loop,
            Transport transport,
            NodeConfig config,
            AddressBook addresses,
            IntFunction<Hello> hello,
            Turns turns) {
        this.loop = loop;
        this.config = config;
        this.addresses = addresses;
        this.hello = hello;
        this.turns = turns;
        // Left alone, the kernel would wait a second and more before it repeated a lost SYN.
        int connectMillis = (int) Math.max(MIN_CONNECT_MILLIS, electionNanos() / 2_000_000);
        this.sockets = vertx.createNetClient(
                transport.secure(new NetClientOptions().setTcpNoDelay(true).setConnectTimeout(connectMillis)));
        Arrays.setAll(links, peer -> new PeerLink(peer, this));
    }

    /** Dials now, and looks after the links until they are closed. */
    void maintain() {
        if (!closed) {
            long now = loop.now();
            for (int peer = 1; peer < links.length; peer++) {
                links[peer].maintain(now, config.settings().timing().electionMaxNanos());
            }
            loop.after(Math.max(MIN_PERIOD_NANOS, electionNanos() / 4), this::maintain);
        }
    }

    void accept(Hello greeting, Connection connection) {
        addresses.hear(greeting.from(), SocketAddress.inetSocketAddress(greeting.port(), greeting.host()));
        links[greeting.from()].onOpen(connection, Connection.MAX_FRAME_BYTES);
    }

    void send(int peer, Bytes frame) {
        Host.checkMessage(frame);
        links[peer].send(frame);
        unflushed |= Nodes.of(peer);
    }

    void flush() {
        long peers = unflushed;
        unflushed = 0;
        for (int peer = Nodes.first(peers); peer != Nodes.NONE; peer = Nodes.next(peers, peer)) {
            links[peer].flush();
        }
    }

    void close() {
        closed = true;
        Arrays.stream(links).forEach(PeerLink::close);
    }

    int self() {
        return config.self();
    }

    Turns turns() {
        return turns;
    }

    /** Starts a dial, unless it is not this node's to make. */
    Handshake.@Nullable Dial dial(int peer, Handshake.Result result) {
        SocketAddress address = closed || peer >= config.self() ? null : addresses.of(peer);
        return address == null ? null : Handshake.dial(loop, sockets, address, hello.apply(peer), result);
    }

    /** Waits a twentieth of the lowest election timeout. */
    void later(Runnable redial) {
        loop.after(Math.max(MIN_PERIOD_NANOS, electionNanos() / 20), redial);
    }

    private long electionNanos() {
        return config.settings().timing().electionMinNanos();
    }
}
