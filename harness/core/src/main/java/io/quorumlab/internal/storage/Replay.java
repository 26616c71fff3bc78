package io.quorumlab.internal.storage;

import io.quorumlab.api.Bytes;
import io.quorumlab.internal.host.Folder;
import io.quorumlab.spi.Entry;
import io.quorumlab.spi.MalformedException;
import java.io.IOException;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Reads a folder's log from its first frame to its last, refuses one that has lost synced data, and changes nothing. */
final class Replay {
    private final Folder folder;
    private final Identity owner;
    private final List<Long> segments;
    private final long firstSegment;
    private final Retention retention;
    private final NavigableMap<Long, Entry> entries = new TreeMap<>();
    private final Optional<SyncMark> synced;
    private @Nullable Found last;
    private int format = FileHeader.FORMAT;
    private boolean isTorn;

    /** A frame, and the position after it. */
    record Found(long segment, long end, Frame frame) {
        SyncMark mark() {
            return new SyncMark(segment, frame.sequence());
        }
    }

    Replay(Folder folder, Identity owner) throws IOException {
        this.folder = folder;
        this.owner = owner;
        this.segments = FileNames.segmentsIn(folder);
        // A power loss can undo some deletions and not others, so released segments may linger before a gap.
        int first = Math.max(0, segments.size() - 1);
        while (first > 0 && segments.get(first - 1) == segments.get(first) - 1) {
            first--;
        }
        this.firstSegment = segments.isEmpty() ? Segment.FIRST_NUMBER : segments.get(first);
        this.retention = new Retention(firstSegment);
        for (long number : segments.subList(first, segments.size())) {
            try (Segment segment = Segment.open(folder, owner, number)) {
                read(segment);
            }
        }
        if (firstSegment > oldestNeeded()) {
            throw StorageException.damaged("the log", FileNames.segment(firstSegment - 1) + " is missing");
        }
        this.synced = SyncedFile.read(folder, owner);
        checkEnd();
    }

    /** The numbers of all in the folder, rising. */
    List<Long> segments() {
        return segments;
    }

    /** The format of the newest segment. */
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

    @Nullable
    Found last() {
        return last;
    }

    /** Whether the last frame is known to be on the disk, and not only in the system's cache. */
    boolean isLastSynced() {
        return last != null && synced.equals(Optional.of(last.mark()));
    }

    long oldestNeeded() {
        return last == null ? Segment.FIRST_NUMBER : last.frame().oldestSegment();
    }

    /**
     * Format 1 records neither a segment's size nor how far the log was synced. But it too made segments at their full
     * size, so a smaller one that is used up to its very end has been cut.
     */
    void checkLengthOfFormat1(int segmentBytes) throws IOException {
        if (synced.isPresent()) {
            // A migration has passed this check, and may since have deleted the next segment.
            return;
        }
        long number = last == null ? firstSegment : last.segment();
        long expected = segmentBytes;
        if (segments.contains(number + 1)) {
            try (Segment next = Segment.open(folder, owner, number + 1)) {
                expected = Math.min(expected, next.size());
            }
        }
        try (Segment segment = Segment.open(folder, owner, number)) {
            if (segment.size() < expected && segment.isUsedToItsEnd()) {
                throw StorageException.damaged(
                        FileNames.segment(number),
                        "it has been cut to " + segment.size() + " bytes from " + expected
                                + ". If it was written under a smaller limits.segment-size, start once with that");
            }
        }
    }

    private void checkEnd() throws StorageException {
        if (synced.isEmpty()) {
            if (last != null && format > 1) {
                throw StorageException.damaged("the data folder", "the file '" + FileNames.SYNCED + "' is missing");
            }
            return;
        }
        SyncMark mark = synced.get();
        SyncMark reached = last == null ? SyncMark.NONE : last.mark();
        if (reached.isBefore(mark)) {
            String name = FileNames.segment(mark.segment());
            throw segments.contains(mark.segment())
                    ? StorageException.damaged(
                            name,
                            "the log can be read only through frame " + reached.sequence()
                                    + ", but it had been synced through frame " + mark.sequence())
                    : StorageException.damaged("the log", name + " is missing");
        }
    }

    private void read(Segment segment) throws IOException {
        format = segment.format();
        long position = segment.firstFrameAt();
        for (Bytes body = segment.read(position); body != null; body = segment.read(position)) {
            long end = segment.after(position, body.length());
            accept(new Found(segment.number(), end, decode(segment, position, body)), position);
            position = end;
        }
        // A frame is written only once the one before it is durable, so a tear is never followed by a frame.
        for (long later = position; later < segment.size(); later += segment.blockBytes()) {
            if (!segment.isBlankAt(later)) {
                isTorn = true;
                if (segment.read(later) != null) {
                    throw StorageException.damaged(
                            FileNames.segment(segment.number()),
                            "the frame at byte " + position + " is unreadable, and a valid one follows at byte "
                                    + later);
                }
            }
        }
    }

    private static Frame decode(Segment segment, long position, Bytes body) throws StorageException {
        try {
            return Frame.decode(body);
        } catch (MalformedException e) {
            throw StorageException.damaged(
                    FileNames.segment(segment.number()),
                    "the frame at byte " + position + " can't be decoded: " + e.getMessage());
        }
    }

    private void accept(Found next, long position) throws StorageException {
        long before = last == null ? firstSegment : last.segment();
        if (!follows(next)) {
            throw StorageException.damaged(
                    FileNames.segment(Math.max(before, next.segment() - 1)),
                    "frames are missing before the one at byte " + position + " of "
                            + FileNames.segment(next.segment()));
        }
        for (long number = before; number < next.segment(); number++) {
            retention.beginSegment();
        }
        next.frame().ops().forEach(this::apply);
        last = next;
        isTorn = false;
    }

    /** A segment that {@link Repair} made opens by repeating the frame before it, which is harmless to apply twice. */
    private boolean follows(Found next) {
        if (last == null) {
            return next.segment() == firstSegment || next.frame().sequence() == 1;
        }
        long step = next.frame().sequence() - last.frame().sequence();
        return step == 1 || (step == 0 && next.segment() > last.segment());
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
