package io.quorumlab.internal.vertx.net;

import io.quorumlab.api.Nodes;
import io.vertx.core.net.SocketAddress;
import java.time.Duration;

/** Checks of what users say about a cluster. Each returns its value, or throws {@link IllegalArgumentException}. */
public final class Arguments {
    private static final int MAX_NAME_LENGTH = 255;

    private Arguments() {}

    public static String checkName(String cluster) {
        if (cluster.isBlank() || cluster.length() > MAX_NAME_LENGTH) {
            throw new IllegalArgumentException(
                    "a cluster's name must have from 1 to " + MAX_NAME_LENGTH + " characters");
        }
        return cluster;
    }

    public static Duration checkTime(Duration value) {
        if (value.isNegative() || value.isZero() || value.toDays() > 365) {
            throw new IllegalArgumentException("a timeout must be above zero and at most a year");
        }
        return value;
    }

    public static int checkId(int node) {
        if (node < 1 || node > Nodes.MAX_ID) {
            throw new IllegalArgumentException("a node's id must be from 1 to " + Nodes.MAX_ID + ", not " + node);
        }
        return node;
    }

    public static SocketAddress address(String host, int port) {
        if (host.isBlank() || host.length() > MAX_NAME_LENGTH || port < 1 || port > 0xffff) {
            throw new IllegalArgumentException("'" + host + ":" + port + "' is not a host and a port from 1 to 65535");
        }
        return SocketAddress.inetSocketAddress(port, host);
    }
}
