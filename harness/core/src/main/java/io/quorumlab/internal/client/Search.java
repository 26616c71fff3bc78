package io.quorumlab.internal.client;

import io.quorumlab.api.Nodes;
import io.quorumlab.spi.Rng;
import java.util.Arrays;

/**
 * A client's search for a node that serves it. One call goes to every node as a probe, however many are waiting. A node
 * that answers is asked again after the retry time. One that stays silent may be overloaded, so it is asked ever more
 * rarely, and at times that are jittered to keep many clients out of step.
 */
final class Search {
    /** The wait for a silent node doubles up to this many retry times. */
    private static final int USUAL_LONGEST_WAIT = 8;

    /** In a long outage the wait is this fraction of the time so far, lest the probes of many clients prolong it. */
    private static final int OUTAGE_FRACTION = 8;

    private static final int LONGEST_WAIT = 64;

    private final KnownNodes nodes;
    private final Rng random;
    private final long retryAfterNanos;
    private final long startedAt;
    private final long[] askedAt = new long[Nodes.SLOTS];
    private final long[] dueAt = new long[Nodes.SLOTS];
    private final long[] waitNanos = new long[Nodes.SLOTS];
    private int silent;

    /** {@code silent} is the node that has let the client down. */
    Search(KnownNodes nodes, Rng random, long retryAfterNanos, int silent, long now) {
        this.nodes = nodes;
        this.random = random;
        this.retryAfterNanos = retryAfterNanos;
        this.silent = silent;
        this.startedAt = now;
        Arrays.fill(dueAt, now);
        Arrays.fill(waitNanos, retryAfterNanos);
        backOff(silent, now);
    }

    /** When the next probe is due. */
    long dueAt() {
        long earliest = Long.MAX_VALUE;
        for (int node = Nodes.first(nodes.all()); node != Nodes.NONE; node = Nodes.next(nodes.all(), node)) {
            earliest = Math.min(earliest, dueAt[node]);
        }
        return earliest;
    }

    /** Sends {@code call} to each node that is due. */
    void probe(Call call, long now) {
        Nodes.forEach(nodes.all(), node -> {
            if (dueAt[node] <= now) {
                backOff(node, now);
                nodes.send(node, call, new Request.Probe(silent, call.request.get()));
            }
        });
    }

    /** The node has turned a call away, or refused the connection. */
    void onAnswer(int node) {
        waitNanos[node] = retryAfterNanos;
        dueAt[node] = Math.min(dueAt[node], askedAt[node] + retryAfterNanos);
    }

    /** Some node follows this one. Until that changes it holds later probes, so the same news doesn't come again. */
    void onHint(int leader) {
        silent = leader;
        onAnswer(leader);
    }

    private void backOff(int node, long now) {
        long longest = Math.max(
                USUAL_LONGEST_WAIT * retryAfterNanos,
                Math.min(LONGEST_WAIT * retryAfterNanos, (now - startedAt) / OUTAGE_FRACTION));
        long wait = Math.min(2 * waitNanos[node], longest);
        waitNanos[node] = wait;
        askedAt[node] = now;
        dueAt[node] = now + random.between(wait - wait / 4, wait + wait / 4);
    }
}
