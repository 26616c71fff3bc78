package io.quorumlab.internal.vertx;

import java.io.IOException;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.List;

/**
 * Chooses loopback ports for nodes that will bind them later, perhaps after every restart. A port that the system hands
 * out won't do: while it is unbound, the system may give it to any other socket, even to an outgoing connection.
 */
public final class FreePorts {
    private static final int FIRST = 10_000;

    /** The ephemeral ports start here on Linux, and higher on other systems. */
    private static final int LIMIT = 32_768;

    private static final int TRIES = 1000;

    private static final SecureRandom RANDOM = new SecureRandom();

    /** Holding the UDP port of the same number keeps this and other processes from choosing a port twice. */
    private static final List<DatagramSocket> CLAIMS = new ArrayList<>();

    private FreePorts() {}

    /** A TCP port that is free, and that this class gives to nobody else while the process lives. */
    public static synchronized int next() {
        InetAddress loopback = InetAddress.getLoopbackAddress();
        IOException last = null;
        for (int tries = 0; tries < TRIES; tries++) {
            int port = RANDOM.nextInt(FIRST, LIMIT);
            try {
                CLAIMS.add(new DatagramSocket(port, loopback));
                new ServerSocket(port, 1, loopback).close();
                return port;
            } catch (IOException taken) {
                last = taken;
            }
        }
        throw new IllegalStateException("no port on loopback is free", last);
    }
}
