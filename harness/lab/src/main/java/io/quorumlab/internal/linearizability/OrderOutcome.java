package io.quorumlab.internal.linearizability;

import java.util.List;

/** What came of one attempt to order the calls on a key. */
sealed interface OrderOutcome {
    record Ordered() implements OrderOutcome {}

    record Impossible(Obstacle obstacle) implements OrderOutcome {}

    /** The part of the budget that {@code limit} names, in words, ran out. */
    record GaveUp(String limit, Obstacle obstacle) implements OrderOutcome {}

    /**
     * Where to start looking for the cause: only a hint.
     *
     * @param moment the furthest that the attempt got
     * @param suspects the indexes of calls that stood in its way, however far they are from that moment
     */
    record Obstacle(int moment, List<Integer> suspects) {}
}
