package io.quorumlab.internal.client;

import io.quorumlab.api.Scheduler;

/** A client's way to the nodes. A request or its reply may be lost without notice. */
@FunctionalInterface
public interface ClientLinks {
    void send(int node, Request request);

    /** Where a host delivers what comes back, as actions of the client's {@link Scheduler}. */
    interface Inbox {
        void onReply(int node, Reply reply);

        /** The connection to {@code node} was reset, refused or given up. A node that is only slow causes no such call. */
        void onUnreachable(int node);
    }
}
