package io.quorumlab.internal.storage;

import io.quorumlab.api.Bytes;
import io.quorumlab.internal.host.Folder;
import java.io.IOException;
import java.util.Optional;

/**
 * Records how far the log has been synced. The log can't say that of itself: one that has lost its end looks like one that
 * was never longer, and a damaged last frame looks like a torn one.
 *
 * <p>A mark is written only after the sync that it speaks of, so one that is stale or torn understates and never raises a
 * false alarm. Three slots lie in a block each. The running slot is written after every frame and isn't synced, which keeps
 * a commit at one sync; it outlives the process, but perhaps not a power cut. The two durable slots are written in turn and
 * synced, once for each segment and each recovery, so a power cut always leaves one of them whole.
 */
final class SyncedFile {
    private static final int RUNNING_SLOT = 2;
    private static final int SLOTS = 3;

    private final Folder.File file;
    private final long firstSlotAt;
    private int nextDurableSlot;

    private SyncedFile(Folder.File file, Identity owner) throws IOException {
        this.file = file;
        this.firstSlotAt =
                firstSlotAt(FileHeader.verify(file, owner, FileNames.SYNCED).bytes());
    }

    /** The highest mark, if the folder has this file. */
    static Optional<SyncMark> read(Folder folder, Identity owner) throws IOException {
        if (!folder.list().contains(FileNames.SYNCED)) {
            return Optional.empty();
        }
        try (Folder.File file = folder.open(FileNames.SYNCED)) {
            SyncedFile marks = new SyncedFile(file, owner);
            if (file.size() < marks.positionOf(SLOTS)) {
                throw StorageException.damaged(FileNames.SYNCED, "it ends early, at byte " + file.size());
            }
            SyncMark durable = marks.slot(marks.higherDurableSlot())
                    .orElseThrow(() -> StorageException.damaged(FileNames.SYNCED, "it fails its checksums"));
            return marks.slot(RUNNING_SLOT).filter(durable::isBefore).or(() -> Optional.of(durable));
        }
    }

    /** Opens the file for writing, and creates it if it is missing. */
    static SyncedFile open(Folder folder, Identity owner) throws IOException {
        if (!folder.list().contains(FileNames.SYNCED)) {
            Bytes header = FileHeader.encode(owner, FileNames.SYNCED);
            Draft draft = new Draft(folder, FileNames.SYNCED);
            draft.append(header);
            draft.padWithZerosTo(firstSlotAt(header));
            draft.append(SyncMark.NONE.encode());
            draft.padWithZerosTo(firstSlotAt(header) + (long) SLOTS * Folder.BLOCK_BYTES);
            draft.publishAs(FileNames.SYNCED);
        }
        SyncedFile marks = new SyncedFile(folder.open(FileNames.SYNCED), owner);
        // A killed process may have left one durable slot unsynced, and both must never be at risk together.
        marks.file.sync();
        marks.nextDurableSlot = 1 - marks.higherDurableSlot();
        return marks;
    }

    /** Writes a mark without waiting for the disk. For the log's lane. */
    void note(SyncMark mark) throws IOException {
        file.write(positionOf(RUNNING_SLOT), mark.encode());
    }

    /** Writes a mark and syncs it. For recovery, and then for the snapshots' lane. */
    void store(SyncMark mark) throws IOException {
        file.write(positionOf(nextDurableSlot), mark.encode());
        file.sync();
        nextDurableSlot = 1 - nextDurableSlot;
    }

    private int higherDurableSlot() throws IOException {
        Optional<SyncMark> first = slot(0);
        return first.isEmpty() || slot(1).filter(first.get()::isBefore).isPresent() ? 1 : 0;
    }

    private Optional<SyncMark> slot(int slot) throws IOException {
        return SyncMark.decode(file.read(positionOf(slot), SyncMark.BYTES));
    }

    private long positionOf(int slot) {
        return firstSlotAt + (long) slot * Folder.BLOCK_BYTES;
    }

    private static long firstSlotAt(Bytes header) {
        return Segment.roundUp(header.length(), Folder.BLOCK_BYTES);
    }
}
