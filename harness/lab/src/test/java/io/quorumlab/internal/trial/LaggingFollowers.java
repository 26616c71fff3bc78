package io.quorumlab.internal.trial;

import io.quorumlab.spi.ReplicaContext;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.Map;

/** A planted stall: followers hold back what they acknowledge from some index on. For one trial only. */
final class LaggingFollowers extends FixedLeader {
    static final long FOR_EVER = Long.MAX_VALUE / 2;

    private final long fromIndex;
    private final long lagNanos;
    private final Map<Integer, ArrayDeque<Held>> held = new HashMap<>();

    private record Held(long untilNanos, Message ack) {}

    LaggingFollowers(long fromIndex, long lagNanos) {
        this.fromIndex = fromIndex;
        this.lagNanos = lagNanos;
    }

    @Override
    void acknowledge(ReplicaContext<Message> context, Message ack) {
        ArrayDeque<Held> own = held.computeIfAbsent(context.self(), node -> new ArrayDeque<>());
        own.add(new Held(context.now() + (ack.index() < fromIndex ? 0 : lagNanos), ack));
        while (!own.isEmpty() && own.getFirst().untilNanos() <= context.now()) {
            super.acknowledge(context, own.removeFirst().ack());
        }
    }
}
