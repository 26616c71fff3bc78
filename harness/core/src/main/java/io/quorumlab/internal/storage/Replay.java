package io.quorumlab.internal.storage;

import io.quorumlab.api.Bytes;
import io.quorumlab.internal.host.Folder;
import io.quorumlab.spi.Entry;
import io.quorumlab.spi.MalformedException;
import java.io.IOException;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Reads a folder's log from its first frame to its last, and changes nothing until all of it has proved sound. */
final class Replay {
    private final Folder folder;
    private final Identity owner;
    private final List<Long> segments;
    private final long firstSegment;
    private final Retention retention;
    private final NavigableMap<Long, Entry> entries = new TreeMap<>();
    private @Nullable Found last;
    private boolean isTorn;
    private int format = FileHeader.FORMAT;

    private record Found(long segment, long position, Bytes body, Frame frame) {}

    /** Where writing resumes. */
    record Tail(Segment segment, long position, long nextSequence, long oldestSegment) {}

    /**
     * Reads the log.
     *
     * @param segments the numbers of those in the folder, rising
     */
    Replay(Folder folder, Identity owner, List<Long> segments) throws IOException {
        this.folder = folder;
        this.owner = owner;
        this.segments = segments;
        if (segments.isEmpty()) {
            this.firstSegment = Segment.FIRST_NUMBER;
            this.retention = new Retention(firstSegment);
            return;
        }
        try (Folder.File file = folder.open(Segment.name(segments.get(segments.size() - 1)))) {
            format = FileHeader.read(file, Segment.name(segments.get(segments.size() - 1)))
                    .format();
        }
        // A power loss can undo some deletions and not others, so released segments may linger before a gap.
        int first = segments.size() - 1;
        while (first > 0 && segments.get(first - 1) == segments.get(first) - 1) {
            first--;
        }
        this.firstSegment = segments.get(first);
        this.retention = new Retention(firstSegment);
        for (long number : segments.subList(first, segments.size())) {
            try (Segment segment = Segment.open(folder, owner, number)) {
                read(segment);
            }
        }
        if (firstSegment > oldestNeeded()) {
            throw StorageException.damaged("the log", Segment.name(firstSegment - 1) + " is missing");
        }
    }

    int format() {
        return format;
    }

    Recovered recovered() {
        return new Recovered(retention.snapshot(), retention.hardState(), entries);
    }

    /** Whether a frame was begun after the last that is whole. */
    boolean isTorn() {
        return isTorn;
    }

    Retention retention() {
        return retention;
    }

    /** Removes all that follows the last frame, and makes all that was read durable. */
    Tail repair(int segmentBytes) throws IOException {
        long newest = last == null ? firstSegment : last.segment();
        for (int i = segments.size() - 1; i >= 0; i--) {
            long number = segments.get(i);
            if (number > newest || number < oldestNeeded()) {
                folder.delete(Segment.name(number));
                // One at a time, or another power loss could leave a gap before an empty segment.
                folder.sync();
            }
        }
        Draft.discardAll(folder);
        folder.sync();
        Segment segment = segments.isEmpty()
                ? Segment.create(folder, owner, newest, segmentBytes)
                : Segment.open(folder, owner, newest);
        long end = segment.firstFrameAt();
        if (last != null) {
            // Its sync may never have ended. If it failed, the kernel may even take the pages for clean: write again.
            segment.write(last.position(), last.body());
            end = Segment.after(last.position(), last.body().length());
        }
        segment.zeroFrom(end, segmentBytes);
        return new Tail(segment, end, last == null ? 1 : last.frame().sequence() + 1, oldestNeeded());
    }

    private long oldestNeeded() {
        return last == null ? Segment.FIRST_NUMBER : last.frame().oldestSegment();
    }

    private void read(Segment segment) throws IOException {
        long position = segment.firstFrameAt();
        for (Bytes body = segment.read(position); body != null; body = segment.read(position)) {
            accept(segment.number(), position, body);
            position = Segment.after(position, body.length());
        }
        isTorn |= !segment.isBlankAt(position);
        // A frame is written only once the one before it is durable, so a tear is never followed by a frame.
        long size = segment.size();
        for (long later = position + Segment.SECTOR_BYTES; later < size; later += Segment.SECTOR_BYTES) {
            isTorn |= !segment.isBlankAt(later);
            if (segment.read(later) != null) {
                throw StorageException.damaged(
                        Segment.name(segment.number()),
                        "the frame at byte " + position + " is unreadable, and a valid one follows at byte " + later);
            }
        }
    }

    private void accept(long segment, long position, Bytes body) throws StorageException {
        Frame frame;
        try {
            frame = Frame.decode(body);
        } catch (MalformedException e) {
            throw StorageException.damaged(
                    Segment.name(segment), "the frame at byte " + position + " can't be decoded: " + e.getMessage());
        }
        if (last == null
                ? segment != firstSegment
                : frame.sequence() != last.frame().sequence() + 1) {
            throw StorageException.damaged(
                    Segment.name(last == null ? firstSegment : last.segment()),
                    "frames are missing before the one at byte " + position + " of " + Segment.name(segment));
        }
        if (last != null && last.segment() != segment) {
            retention.beginSegment();
        }
        frame.ops().forEach(this::apply);
        last = new Found(segment, position, body, frame);
    }

    private void apply(LogOp op) {
        retention.note(op);
        if (op instanceof LogOp.Put put && put.index() > retention.snapshot().index()) {
            entries.put(put.index(), put.entry());
        } else if (op instanceof LogOp.TruncateFrom truncate) {
            entries.tailMap(truncate.index(), true).clear();
        } else if (op instanceof LogOp.Adopt adopt) {
            entries.headMap(adopt.snapshot().index(), true).clear();
        }
    }
}
