package io.quorumlab.internal.storage;

import java.io.IOException;

/** A data folder can't be used as it is. Nothing in it has been changed. */
public final class StorageException extends IOException {
    private static final long serialVersionUID = 1;

    /** What is wrong. */
    public enum Problem {
        /** Something that was durable is missing or fails its checksum. */
        DAMAGED,
        /** Another node, cluster, protocol or application wrote it, or it was written under other settings. */
        FOREIGN,
        /** It has a format that this version doesn't read. */
        UNKNOWN_FORMAT
    }

    private final Problem problem;

    StorageException(Problem problem, String message) {
        super(message);
        this.problem = problem;
    }

    static StorageException damaged(String file, String evidence) {
        return new StorageException(Problem.DAMAGED, file + " is damaged: " + evidence);
    }

    /** The data is sound, but is not for a node with these settings. */
    public static StorageException foreign(String message) {
        return new StorageException(Problem.FOREIGN, message);
    }

    public Problem problem() {
        return problem;
    }
}
