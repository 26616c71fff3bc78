package io.quorumlab.internal.storage;

import io.quorumlab.api.Bytes;
import io.quorumlab.internal.host.Folder;
import io.quorumlab.spi.Encoder;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/**
 * Makes all that a {@link Replay} read durable, and clears the way for the next frame. The power may fail at any step,
 * so none writes to a block that holds a frame.
 */
record Repair(Folder folder, Identity owner, Replay log, int segmentBytes) {
    /** Where writing resumes. */
    record Tail(Segment segment, long position, long nextSequence, long oldestSegment, SyncedFile synced) {}

    Tail run() throws IOException {
        // A killed process may have left changes of name unsynced, and the steps below rely on them.
        folder.sync();
        Replay.Found last = log.last();
        if (last == null) {
            clearAfter(Segment.FIRST_NUMBER);
            // The segment comes first, as any other file of a node without one is evidence of loss.
            Segment first = Segment.create(folder, owner, Segment.FIRST_NUMBER, segmentBytes, Bytes.EMPTY);
            return new Tail(first, first.firstFrameAt(), 1, first.number(), SyncedFile.open(folder, owner));
        }
        SyncedFile synced = SyncedFile.open(folder, owner);
        clearAfter(last.segment());
        Tail tail = log.isLastSynced() ? resumeAfter(last, synced) : repeatInNewSegment(last, synced);
        synced.store(new SyncMark(tail.segment().number(), last.frame().sequence()));
        // Only the last frame may say that these are needless, so they go once it is durable.
        for (long number : log.segments()) {
            if (number < log.oldestNeeded()) {
                folder.delete(FileNames.segment(number));
                folder.sync();
            }
        }
        return tail;
    }

    /** Deletes the segments that hold no frame, and the drafts. */
    private void clearAfter(long newest) throws IOException {
        List<Long> segments = log.segments();
        for (int i = segments.size() - 1; i >= 0 && segments.get(i) > newest; i--) {
            folder.delete(FileNames.segment(segments.get(i)));
            // One at a time, or a power cut could leave a gap before an empty segment.
            folder.sync();
        }
        Draft.discardAll(folder);
        folder.sync();
    }

    private Tail resumeAfter(Replay.Found last, SyncedFile synced) throws IOException {
        Segment segment = Segment.open(folder, owner, last.segment());
        segment.zeroFrom(last.end(), segmentBytes);
        return new Tail(segment, last.end(), last.frame().sequence() + 1, log.oldestNeeded(), synced);
    }

    /**
     * If the last frame's sync failed, the kernel may take its pages for clean, and only writing it again is sure to store
     * it. But it may just as well have been acknowledged, and a write in place could tear it. So it is copied.
     *
     * <p>This is also the whole migration from format 1, whose segments are read as they are until they are released.
     */
    private Tail repeatInNewSegment(Replay.Found last, SyncedFile synced) throws IOException {
        try (Folder.File file = folder.open(FileNames.segment(last.segment()))) {
            file.sync();
        }
        Retention retention = log.retention();
        List<LogOp> ops = new ArrayList<>(last.frame().ops());
        ops.addAll(retention.beginSegment());
        ops.forEach(retention::note);
        Encoder body = new Encoder();
        new Frame(last.frame().sequence(), log.oldestNeeded(), ops).encode(body);

        Segment segment = Segment.create(folder, owner, last.segment() + 1, segmentBytes, body.view());
        long end = segment.after(segment.firstFrameAt(), body.size());
        return new Tail(segment, end, last.frame().sequence() + 1, log.oldestNeeded(), synced);
    }
}
