package io.quorumlab.internal.storage;

import io.quorumlab.api.Bytes;
import io.quorumlab.spi.Snapshot;
import java.util.Arrays;
import java.util.List;

/**
 * Knows which segments are still needed. They go oldest first, since a truncation in one undoes puts in those before it.
 * Each opens with the hard state and the snapshot's name, so only its entries can keep a segment alive.
 */
final class Retention {
    /** The highest index that each segment may still hold, oldest first. */
    private long[] highestIndex = new long[1];

    private long oldestSegment;
    private Snapshot snapshot = Snapshot.NONE;
    private Bytes hardState = Bytes.EMPTY;

    Retention(long firstSegment) {
        this.oldestSegment = firstSegment;
    }

    /** Notes an operation in the newest segment. */
    void note(LogOp op) {
        if (op instanceof LogOp.Put put) {
            int newest = highestIndex.length - 1;
            highestIndex[newest] = Math.max(highestIndex[newest], put.index());
        } else if (op instanceof LogOp.TruncateFrom truncate) {
            Arrays.setAll(highestIndex, i -> Math.min(highestIndex[i], truncate.index() - 1));
        } else if (op instanceof LogOp.SetHardState set) {
            hardState = set.state();
        } else if (op instanceof LogOp.Adopt adopt) {
            snapshot = adopt.snapshot();
        }
    }

    /** Moves on to a new segment, and returns the operations that its first frame must hold. */
    List<LogOp> beginSegment() {
        highestIndex = Arrays.copyOf(highestIndex, highestIndex.length + 1);
        return List.of(new LogOp.SetHardState(hardState), new LogOp.Adopt(snapshot));
    }

    /** Lets go of the segments that the operations so far make needless, and returns the oldest that is left. */
    long release() {
        while (highestIndex.length > 1 && highestIndex[0] <= snapshot.index()) {
            highestIndex = Arrays.copyOfRange(highestIndex, 1, highestIndex.length);
            oldestSegment++;
        }
        return oldestSegment;
    }

    Snapshot snapshot() {
        return snapshot;
    }

    Bytes hardState() {
        return hardState;
    }
}
