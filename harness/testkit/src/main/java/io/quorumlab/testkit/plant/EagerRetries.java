package io.quorumlab.testkit.plant;

import io.quorumlab.api.Scheduler;
import io.quorumlab.internal.client.ClientLinks;
import io.quorumlab.internal.client.Reply;
import io.quorumlab.internal.client.Request;
import io.quorumlab.internal.spec.WorkloadSpec;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;

/** A client's links that repeat every unanswered write at a fixed interval, with no back-off and no budget. */
final class EagerRetries implements ClientLinks, ClientLinks.Inbox {
    /** Far more than a storm needs, and few enough for its trial to end soon. */
    private static final int MAX_COPIES = 20;

    private final Scheduler scheduler;
    private final ClientLinks links;
    private final Inbox inbox;

    /** The node that owes an answer to each write. */
    private final Map<Long, Integer> unanswered = new HashMap<>();

    EagerRetries(Scheduler scheduler, Function<Inbox, ClientLinks> connect, Inbox inbox) {
        this.scheduler = scheduler;
        this.inbox = inbox;
        this.links = connect.apply(this);
    }

    @Override
    public void send(int node, Request request) {
        links.send(node, request);
        if (request instanceof Request.Write && unanswered.put(request.id(), node) == null) {
            repeat(request, MAX_COPIES);
        }
    }

    private void repeat(Request write, int copies) {
        scheduler.after(WorkloadSpec.DEFAULT.retryAfterNanos(), () -> {
            Integer node = unanswered.get(write.id());
            if (node != null && copies > 0) {
                links.send(node, write);
                repeat(write, copies - 1);
            }
        });
    }

    @Override
    public void onReply(int node, Reply reply) {
        unanswered.remove(reply.id());
        // The client can't know what became of the copies.
        inbox.onReply(
                node,
                reply instanceof Reply.Redirect redirect
                        ? new Reply.Redirect(reply.id(), redirect.leader(), true)
                        : reply);
    }

    @Override
    public void onUnreachable(int node) {
        inbox.onUnreachable(node);
    }
}
