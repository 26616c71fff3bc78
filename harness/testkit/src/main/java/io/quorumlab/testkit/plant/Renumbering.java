package io.quorumlab.testkit.plant;

import io.quorumlab.api.Nodes;
import io.quorumlab.internal.client.Reply;
import io.quorumlab.internal.client.Request;
import io.quorumlab.internal.node.ForwardingServer;
import io.quorumlab.internal.node.NodeServer;
import java.util.function.Consumer;

/** A node that gives each write a sequence number that no other node would give it. */
final class Renumbering extends ForwardingServer {
    Renumbering(NodeServer server) {
        super(server);
    }

    @Override
    public void onRequest(Request request, Consumer<Reply> replies) {
        if (request instanceof Request.Probe probe) {
            onRequest(probe.request(), replies);
        } else if (request instanceof Request.Write write) {
            long sequence = write.sequence() * Nodes.SLOTS + status().node();
            super.onRequest(
                    new Request.Write(
                            write.id(), write.session(), sequence, write.floor() * Nodes.SLOTS, write.command()),
                    replies);
        } else {
            super.onRequest(request, replies);
        }
    }
}
