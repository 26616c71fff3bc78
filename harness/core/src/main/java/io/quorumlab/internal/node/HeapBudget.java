package io.quorumlab.internal.node;

import io.quorumlab.api.BoundedStateMachine;
import io.quorumlab.api.Limits;
import io.quorumlab.api.SnapshotPolicy;
import io.quorumlab.api.StateMachine;
import java.io.IOException;

/** Divides a node's heap among the things that grow, and judges whether its data fits. */
public record HeapBudget(long bytes) {
    /** For trials, whose course must not depend on the JVM that runs them. */
    public static final HeapBudget UNBOUNDED = new HeapBudget(Long.MAX_VALUE);

    private static final long MIB = 1 << 20;

    /** Neither a snapshot interval nor the waiting requests may take more than one such part of the heap. */
    private static final int PARTS = 16;

    /** The retained log: four intervals while a snapshot is written, half of one before them, and a window. */
    private static final int LOG_INTERVALS = 6;

    /**
     * A full store takes its quota twice while a snapshot is written or loaded, and twice that if the collector gives
     * each large value whole regions. The sessions' results and their copy in a snapshot take one more.
     */
    private static final int QUOTAS = 5;

    /** The heap is too small for the node's data. */
    public static final class Exceeded extends RuntimeException {
        private static final long serialVersionUID = 1;

        private Exceeded(String message) {
            super(message);
        }
    }

    /** Reads a folder into memory. */
    @FunctionalInterface
    public interface Loader<T> {
        T load() throws IOException;
    }

    /** The policy with an interval that this heap can hold, since the log since the last snapshot is all in memory. */
    public SnapshotPolicy fit(SnapshotPolicy policy) {
        return new SnapshotPolicy(policy.everyEntries(), part(policy.everyBytes()), policy.chunkBytes());
    }

    /**
     * The limits with as many waiting bytes as this heap can hold, and with a quota.
     *
     * @throws IllegalArgumentException if a store that filled the given quota would not fit
     */
    public Limits fit(Limits limits, SnapshotPolicy policy) {
        long waitingBytes = part(limits.waitingBytes());
        // A waiting command is held as a request and then in a batch.
        long room = bytes - LOG_INTERVALS * part(policy.everyBytes()) - 2 * waitingBytes;
        if (limits.quotaBytes() > room / 2) {
            throw new IllegalArgumentException("a heap of " + mebibytes(bytes) + " holds a limits.quota of at most "
                    + mebibytes(room / 2) + ". Lower the quota, or raise the heap with -Xmx");
        }
        return new Limits(
                limits.commandBytes(),
                limits.waitingRequests(),
                waitingBytes,
                limits.sessions(),
                limits.segmentBytes(),
                limits.quotaBytes() == Limits.AUTOMATIC ? room / QUOTAS : limits.quotaBytes());
    }

    /** Runs a recovery. Files tell only roughly what their data takes in memory, so it may still run out. */
    public <T> T load(Loader<T> recovery) throws IOException {
        try {
            return recovery.load();
        } catch (OutOfMemoryError e) {
            throw exceeded(bytes);
        }
    }

    /** Refuses a state that doesn't fit beside {@code moreBytes}. Only a bounded state is known to be in the heap. */
    void require(StateMachine machine, long moreBytes) {
        if (machine instanceof BoundedStateMachine bounded) {
            require(bounded.sizeBytes() + moreBytes);
        }
    }

    /** Refuses a snapshot's file before it is loaded. */
    void requireSnapshot(StateMachine machine, long fileBytes) {
        if (machine instanceof BoundedStateMachine) {
            require(fileBytes);
        }
    }

    private void require(long dataBytes) {
        if (dataBytes > bytes / 4 * 3) {
            throw exceeded(dataBytes);
        }
    }

    private Exceeded exceeded(long dataBytes) {
        return new Exceeded(
                "a heap of " + mebibytes(bytes) + " is too small for this node's data, which takes at least "
                        + mebibytes(dataBytes) + " and needs room to work in. Give the node " + mebibytes(3 * dataBytes)
                        + " or more, with -Xmx in JAVA_OPTS");
    }

    private long part(long wantedBytes) {
        return Math.min(wantedBytes, bytes / PARTS);
    }

    private static String mebibytes(long bytes) {
        return bytes / MIB + " MiB";
    }
}
