package io.quorumlab.internal.storage;

import io.quorumlab.api.Bytes;
import io.quorumlab.internal.host.Folder;
import java.io.IOException;
import java.util.ArrayDeque;

/**
 * The files of released segments, kept to become later ones. Zeroing a new file doubles what the disk has to write, and
 * the log's syncs queue behind it. Used by the jobs of one lane only; recovery deletes these files with the drafts.
 */
final class FreeSegments {
    private static final int MAX_KEPT = 8;

    private final Identity owner;
    private final int segmentBytes;

    /** The numbers that they last had, rising. */
    private final ArrayDeque<Long> kept = new ArrayDeque<>();

    FreeSegments(Identity owner, int segmentBytes) {
        this.owner = owner;
        this.segmentBytes = segmentBytes;
    }

    /** Takes the segments from {@code first} to before {@code end} out of the log. */
    void release(Folder folder, long first, long end) throws IOException {
        for (long number = first; number < end; number++) {
            if (kept.size() < MAX_KEPT) {
                folder.rename(FileNames.segment(number), name(number));
                kept.add(number);
            } else {
                folder.delete(FileNames.segment(number));
            }
        }
        // Or a power loss could bring back the old name, on a file that has since been given a new header.
        folder.sync();
    }

    /** Makes a durable segment that holds no frame, out of a kept file if one will do. */
    Segment take(Folder folder, long number) throws IOException {
        while (!kept.isEmpty()) {
            long former = kept.remove();
            if (Segment.canReuse(former, number)) {
                return Segment.reuse(folder, name(former), owner, number);
            }
            folder.delete(name(former));
        }
        return Segment.create(folder, owner, number, segmentBytes, Bytes.EMPTY);
    }

    private static String name(long number) {
        return FileNames.draft(FileNames.segment(number));
    }
}
