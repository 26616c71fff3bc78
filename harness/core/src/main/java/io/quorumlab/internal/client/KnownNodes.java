package io.quorumlab.internal.client;

import io.quorumlab.api.Nodes;

/** The nodes that a client may try, and the way to them. */
final class KnownNodes {
    private final ClientLinks links;
    private long nodes;

    KnownNodes(ClientLinks links, long nodes) {
        this.links = links;
        this.nodes = nodes;
    }

    long all() {
        return nodes;
    }

    void set(long newNodes) {
        nodes = newNodes;
    }

    void add(int node) {
        nodes |= Nodes.of(node);
    }

    int after(int node) {
        int next = Nodes.next(nodes, node);
        return next == Nodes.NONE ? Nodes.first(nodes) : next;
    }

    void send(int node, ClientCall call, Request request) {
        call.doubts++;
        links.send(node, request);
    }
}
