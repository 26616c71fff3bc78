package io.quorumlab.multipaxos;

import io.quorumlab.multipaxos.Message.Accepted;
import io.quorumlab.multipaxos.Message.Fetch;
import io.quorumlab.multipaxos.Message.Prepare;
import io.quorumlab.multipaxos.Message.Promise;
import io.quorumlab.multipaxos.Message.Reject;

/** What a server's proposer is doing. A role is made on entry and dropped on exit, with its timers. */
sealed interface Role permits Follower, Candidate, Leader {
    String name();

    void enter();

    void exit();

    /** Whether this role would have its acceptor refuse a ballot above its promise. Safety never depends on it. */
    boolean objectsTo(int proposer, Prepare prepare);

    /** The ballot that this role proposes under, if any. */
    default long ballot() {
        return Ballot.NONE;
    }

    /** An answer to this role's own ballot, like the next two. */
    default void onPromise(int from, Promise promise) {}

    default void onAccepted(int from, Accepted accepted) {}

    default void onReject(int from, Reject reject) {}

    /** Whether to answer the fetch. Not if it only repeats one whose answer is still on its way. */
    default boolean admits(int from, Fetch fetch) {
        return true;
    }

    /** The learner has fetched values or a snapshot. */
    default void onLearned() {}

    void onPeerUp(int peer);

    default void onTurnEnd() {}
}
