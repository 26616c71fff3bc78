package io.quorumlab.internal.vertx.net;

import io.netty.util.NetUtil;
import io.vertx.core.net.SocketAddress;
import java.net.InetAddress;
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
    public void hear(int node, SocketAddress address) {
        heard.put(node, address);
    }

    @Nullable
    public SocketAddress of(int node) {
        SocketAddress address = given.get(node);
        return address != null ? address : heard.get(node);
    }

    /** Judges by the text alone, and looks up no name. */
    public static boolean isLoopback(SocketAddress address) {
        InetAddress literal = NetUtil.createInetAddressFromIpAddressString(address.host());
        return literal == null ? address.host().equals("localhost") : literal.isLoopbackAddress();
    }
}
