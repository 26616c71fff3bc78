package io.quorumlab.api;

/**
 * Bounds on what clients and files can take.
 *
 * @param commandBytes a larger command or query is refused
 * @param waitingRequests with {@code waitingBytes}, the most that is unanswered before a node says it is busy
 * @param sessions beyond this the least recently used session is evicted; must be the same on every node
 * @param segmentBytes the size of a write-ahead log file
 * @param quotaBytes the size past which a {@link BoundedStateMachine} refuses to grow, or {@link #AUTOMATIC}
 */
public record Limits(
        int commandBytes, int waitingRequests, long waitingBytes, int sessions, int segmentBytes, long quotaBytes) {
    /** As a quota: what fits the heap of a cluster's member, and no quota at all in a trial. */
    public static final long AUTOMATIC = 0;

    public static final Limits DEFAULT = new Limits(2 << 20, 65_536, 32 << 20, 4096, 8 << 20);

    public Limits {
        if (commandBytes < 1 || waitingRequests < 1 || waitingBytes < 1 || sessions < 1 || segmentBytes < 1) {
            throw new IllegalArgumentException("every limit must be above zero");
        }
        if (quotaBytes < 0) {
            throw new IllegalArgumentException("a quota can't be negative");
        }
    }

    public Limits(int commandBytes, int waitingRequests, long waitingBytes, int sessions, int segmentBytes) {
        this(commandBytes, waitingRequests, waitingBytes, sessions, segmentBytes, AUTOMATIC);
    }

    public Limits withSessions(int value) {
        return new Limits(commandBytes, waitingRequests, waitingBytes, value, segmentBytes, quotaBytes);
    }

    public Limits withQuotaBytes(long value) {
        return new Limits(commandBytes, waitingRequests, waitingBytes, sessions, segmentBytes, value);
    }
}
