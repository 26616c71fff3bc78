package io.quorumlab.testkit.plant;

import io.quorumlab.api.Bytes;
import io.quorumlab.api.NodeStatus;
import io.quorumlab.api.Nodes;
import io.quorumlab.internal.client.Reply;
import io.quorumlab.internal.client.Request;
import io.quorumlab.internal.node.Server;
import java.util.function.Consumer;

/** A node that gives each write a sequence number that no other node would give it. */
record Renumbering(Server server) implements Server {
    @Override
    public void onRequest(Request request, Consumer<Reply> replies) {
        if (request instanceof Request.Probe probe) {
            onRequest(probe.request(), replies);
        } else if (request instanceof Request.Write write) {
            long sequence = write.sequence() * Nodes.SLOTS + server.status().node();
            server.onRequest(
                    new Request.Write(
                            write.id(), write.session(), sequence, write.floor() * Nodes.SLOTS, write.command()),
                    replies);
        } else {
            server.onRequest(request, replies);
        }
    }

    @Override
    public NodeStatus status() {
        return server.status();
    }

    @Override
    public void start() {
        server.start();
    }

    @Override
    public void onPeerUp(int peer) {
        server.onPeerUp(peer);
    }

    @Override
    public void onPeerDown(int peer) {
        server.onPeerDown(peer);
    }

    @Override
    public void onPartialFrame(int peer) {
        server.onPartialFrame(peer);
    }

    @Override
    public void onFrame(int peer, Bytes frame) {
        server.onFrame(peer, frame);
    }

    @Override
    public void endTurn() {
        server.endTurn();
    }
}
