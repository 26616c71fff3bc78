package io.quorumlab.internal.vertx;

import io.vertx.core.net.SocketAddress;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Where nodes listen. Safe for any thread. */
public final class AddressBook {
    public static final String LOOPBACK = "127.0.0.1";

    private final Map<Integer, SocketAddress> given = new ConcurrentHashMap<>();
    private final Map<Integer, SocketAddress> heard = new ConcurrentHashMap<>();

    public void put(int node, SocketAddress address) {
        given.put(node, address);
    }

    /** Notes what a node says of itself, which counts only if the operator has said nothing. */
    void hear(int node, SocketAddress address) {
        heard.put(node, address);
    }

    @Nullable
    SocketAddress of(int node) {
        SocketAddress address = given.get(node);
        return address != null ? address : heard.get(node);
    }
}
