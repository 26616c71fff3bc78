package io.quorumlab.internal.node;

import io.quorumlab.api.Bytes;
import io.quorumlab.api.Limits;
import io.quorumlab.internal.client.Reply;
import io.quorumlab.internal.client.Request;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Counts the requests that a node owes an answer, and so bounds the memory that clients can take. */
final class Admission {
    private final Limits limits;
    private final NodeObserver observer;
    private int requests;
    private long bytes;

    Admission(Limits limits, NodeObserver observer) {
        this.limits = limits;
        this.observer = observer;
    }

    /** The request as a waiter, or null if it has been turned away with a reply. */
    @Nullable
    Waiter admit(Request request, Consumer<Reply> replies) {
        int size = payloadBytes(request);
        if (size > limits.commandBytes()) {
            String reason = size + " bytes is more than the limit of " + limits.commandBytes();
            replies.accept(new Reply.Refused(request.id(), reason));
            return null;
        }
        if (requests >= limits.waitingRequests() || bytes >= limits.waitingBytes()) {
            observer.turnedAway();
            replies.accept(new Reply.Busy(request.id()));
            return null;
        }
        requests++;
        bytes += size;
        return new Waiter(request, replies);
    }

    private static int payloadBytes(Request request) {
        if (request instanceof Request.Write write) {
            return write.command().length();
        }
        return request instanceof Request.Read read ? read.query().length() : 0;
    }

    /** An admitted request. Exactly one of its ending methods must be called. */
    final class Waiter {
        final Request request;
        private final Consumer<Reply> replies;

        /** When it entered the queue that it is now in, on the node's clock. */
        long since;

        private Waiter(Request request, Consumer<Reply> replies) {
            this.request = request;
            this.replies = replies;
        }

        boolean isGone() {
            return replies instanceof NodeServer.Caller caller && caller.isGone();
        }

        void done(Bytes result) {
            reply(new Reply.Done(request.id(), result));
        }

        void redirect(int leader, boolean inDoubt) {
            reply(new Reply.Redirect(request.id(), leader, inDoubt));
        }

        void refuse(String reason) {
            reply(new Reply.Refused(request.id(), reason));
        }

        void reply(Reply reply) {
            abandon();
            replies.accept(reply);
        }

        /** Ends it without a reply, which leaves its client in doubt. */
        void abandon() {
            requests--;
            bytes -= payloadBytes(request);
        }
    }
}
