package io.quorumlab.internal.node;

import io.quorumlab.api.NodeStatus;
import io.quorumlab.internal.client.Reply;
import io.quorumlab.internal.client.Request;
import io.quorumlab.internal.host.Host;
import io.quorumlab.internal.host.HostListener;
import io.quorumlab.spi.Settings;
import java.io.IOException;
import java.util.function.Consumer;

/** A node as a host sees it: a {@link HostListener} that also serves clients. */
public interface NodeServer extends HostListener {
    /** An input of the present turn. {@code replies} is called at most once, within this or a later turn. */
    void onRequest(Request request, Consumer<Reply> replies);

    NodeStatus status();

    /** After taking in requests for this long, a host ends the turn, so that a flood of them can't delay heartbeats. */
    static long longestTurnNanos(Settings.Timing timing) {
        return timing.heartbeatNanos() / 2;
    }

    /** Replies that can lose their client. A node spares itself the queries of one that is gone. */
    interface Caller extends Consumer<Reply> {
        boolean isGone();
    }

    /** Recovers a node from the host's disk, blocking. It may be called on another thread than the node then runs on. */
    @FunctionalInterface
    interface Factory {
        NodeServer recover(Host host) throws IOException;
    }
}
