package io.quorumlab.internal.node;

import io.quorumlab.api.BoundedStateMachine;
import io.quorumlab.api.Limits;
import io.quorumlab.api.SnapshotPolicy;
import io.quorumlab.api.StateMachine;
import io.quorumlab.spi.Settings;
import java.io.IOException;

/** Divides a node's heap among the things that grow, and judges whether its data fits. */
public record HeapBudget(long bytes) {
    /** For trials, whose course must not depend on the JVM that runs them. */
    public static final HeapBudget UNBOUNDED = new HeapBudget(Long.MAX_VALUE);

    private static final long MIB = 1 << 20;

    /** For the JVM, the libraries, and the copies of one large command on its way through the node. */
    private static final long BASE_BYTES = 32 * MIB;

    /** The G1 collector gives a large array whole regions, which can be twice its size. */
    private static final int LARGE_ARRAY_FACTOR = 2;

    /** The retained log: while a snapshot is written or loaded, or for a peer that catches up. */
    private static final int LOG_INTERVALS = 5;

    /** A window is held in the log, in a frame for the disk, and in frames for peers. */
    private static final int WINDOW_COPIES = 4;

    /**
     * A full store takes its quota twice while a snapshot is written or loaded. The sessions' results and their copy in
     * a snapshot take one more.
     */
    private static final int QUOTAS = 2 * LARGE_ARRAY_FACTOR + 1;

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

    /**
     * The configuration with a quota, and with no more log, window or waiting requests than take half of this heap.
     *
     * @throws IllegalArgumentException if a store that filled the given quota would not fit
     */
    public NodeConfig fit(NodeConfig config) {
        SnapshotPolicy policy = config.snapshots();
        Settings.Window window = config.settings().window();
        Limits limits = config.limits();
        long intervalBytes = Math.min(part(32), policy.everyBytes());
        long waitingBytes = Math.min(part(32), limits.waitingBytes());
        long windowBytes = Math.min(part(64), window.bytes());
        long working = LOG_INTERVALS * intervalBytes + WINDOW_COPIES * windowBytes + waitingBytes;
        long room = Math.max(usable() - LARGE_ARRAY_FACTOR * working, usable() / 2);
        if (limits.quotaBytes() > room / 2) {
            throw new IllegalArgumentException("a heap of " + mebibytes(bytes) + " holds a limits.quota of at most "
                    + mebibytes(room / 2) + ". Lower the quota, or raise the heap with -Xmx");
        }
        return new NodeConfig(
                config.cluster(),
                config.application(),
                config.self(),
                config.founding(),
                config.settings()
                        .withWindow(new Settings.Window(
                                window.entries(), (int) windowBytes, window.messageEntries(), window.messageBytes())),
                config.batching(),
                new SnapshotPolicy(policy.everyEntries(), intervalBytes, policy.chunkBytes()),
                new Limits(
                        limits.commandBytes(),
                        limits.waitingRequests(),
                        waitingBytes,
                        limits.sessions(),
                        limits.segmentBytes(),
                        limits.quotaBytes() == Limits.AUTOMATIC ? room / QUOTAS : limits.quotaBytes()));
    }

    /** Runs a recovery. Files tell only roughly what their data takes in memory, so it may still run out. */
    public <T> T load(Loader<T> recovery) throws IOException {
        try {
            return recovery.load();
        } catch (OutOfMemoryError e) {
            throw exceeded(bytes);
        }
    }

    boolean holdsLog(long payloadBytes) {
        return payloadBytes <= LOG_INTERVALS * part(32);
    }

    /** Refuses a state that doesn't fit beside {@code moreBytes}. Only a bounded state is known to be in the heap. */
    void require(StateMachine machine, long moreBytes) {
        if (machine instanceof BoundedStateMachine bounded) {
            require(bounded.sizeBytes() + moreBytes);
        }
    }

    /** Refuses data by the size of its files, before its snapshot is loaded. */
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

    private long usable() {
        return Math.max(bytes - BASE_BYTES, bytes / 2);
    }

    private long part(int parts) {
        return Math.max(usable() / parts, MIB);
    }

    private static String mebibytes(long bytes) {
        return bytes / MIB + " MiB";
    }
}
