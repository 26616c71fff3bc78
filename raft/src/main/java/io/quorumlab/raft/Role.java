package io.quorumlab.raft;

/** What a server is doing in its term. A role is made on entry and dropped on exit, with all that it knew. */
sealed interface Role permits Follower, PreCandidate, Candidate, Leader {
    String name();

    /** Called once this is the server's role. */
    void enter();

    default void exit() {}

    /** A message that is not stale and not a request for a vote. One that means nothing to this role is dropped. */
    void onMessage(int from, Message message);

    void onPeerUp(int peer);

    default void onTurnEnd() {}

    /** Whether this server leads, or has heard from a leader within the lowest election timeout. */
    default boolean hasLiveLeader() {
        return false;
    }
}
