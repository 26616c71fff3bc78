package io.quorumlab.internal.client;

import io.quorumlab.api.Bytes;
import io.quorumlab.api.MembershipChange;
import io.quorumlab.api.ReadMode;
import io.quorumlab.spi.Encoder;

/** What a client asks of a node. */
public sealed interface Request {
    /** Chosen by the client, and echoed in the {@link Reply}. */
    long id();

    /** Asks for a session. The result is its id, as one {@link Encoder#number}. */
    record OpenSession(long id) implements Request {}

    /**
     * A command, applied at most once for its session and sequence number.
     *
     * @param floor the client will never again send, nor wait for, a sequence number below this
     */
    record Write(long id, long session, long sequence, long floor, Bytes command) implements Request {}

    /**
     * A query.
     *
     * @param anyNode whether a follower may serve it, given a read index from its leader
     */
    record Read(long id, ReadMode mode, boolean anyNode, Bytes query) implements Request {}

    record ChangeMembers(long id, MembershipChange change) implements Request {}

    record Transfer(long id, int target) implements Request {}

    /**
     * A request from a client that is searching for the leader. A node that follows {@code silent} holds it until the
     * leader changes, rather than send the client back to where it has had no answer.
     */
    record Probe(int silent, Request request) implements Request {
        @Override
        public long id() {
            return request.id();
        }
    }

    /** Asks the node itself, leader or not. The result is read with {@link ClientCodec#STATUS}. */
    record Status(long id) implements Request {}

    /** For the part of an application that runs beside the node and isn't replicated. A node without one refuses it. */
    record SidecarCall(long id, Bytes call) implements Request {}
}
