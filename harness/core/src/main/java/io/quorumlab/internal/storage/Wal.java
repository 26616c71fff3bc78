package io.quorumlab.internal.storage;

import io.quorumlab.internal.host.Disk;
import io.quorumlab.internal.host.Folder;
import io.quorumlab.spi.Encoder;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The write-ahead log, with group commit: while one group of operations is being synced as one frame, the next gathers.
 * A crash keeps a prefix of whole groups, among them all that were reported durable. Used from the node's thread only.
 *
 * <p>A commit costs one sync, of space that the file already has. Segments are made and released on the other lane,
 * and the log never waits for that: until the next segment is ready, the present one grows.
 */
public final class Wal {
    /** At least what an operation takes beyond its payload, and a frame beyond its operations. */
    private static final int OVERHEAD_BYTES = 32;

    private final Disk disk;
    private final FreeSegments free;
    private final int segmentBytes;
    private final LongConsumer onDurable;
    private final Retention retention;
    private final SyncedFile synced;

    /** Belongs to the job in flight. */
    private final Encoder encoder = new Encoder(256);

    private Segment segment;
    private long position;
    private long nextSequence;
    private long oldestSegment;
    private @Nullable Segment spare;
    private boolean spareOrdered;

    private List<LogOp> pending = new ArrayList<>();
    private long pendingBytes;
    private long appended;
    private long durable;
    private boolean syncing;

    Wal(Disk disk, Identity identity, int segmentBytes, LongConsumer onDurable, Retention retention, Repair.Tail tail) {
        this.disk = disk;
        this.free = new FreeSegments(identity, segmentBytes);
        this.segmentBytes = segmentBytes;
        this.onDurable = onDurable;
        this.retention = retention;
        this.synced = tail.synced();
        this.segment = tail.segment();
        this.position = tail.position();
        this.nextSequence = tail.nextSequence();
        this.oldestSegment = tail.oldestSegment();
    }

    /** Adds an operation to the group that is gathering. The index of an adopted snapshot must never fall. */
    public void append(LogOp op) {
        pending.add(op);
        pendingBytes += OVERHEAD_BYTES;
        if (op instanceof LogOp.Put put) {
            pendingBytes += put.entry().payload().length();
        } else if (op instanceof LogOp.SetHardState set) {
            pendingBytes += set.state().length();
        }
        appended++;
    }

    /** The number of operations appended since the log was opened. */
    public long appended() {
        return appended;
    }

    /** How many of those are durable. */
    public long durable() {
        return durable;
    }

    /** How many groups are durable, over all of the folder's boots. Peers take a fall in this for lost data. */
    public long durableGroups() {
        return nextSequence - (syncing ? 2 : 1);
    }

    /** Starts syncing all pending operations as one frame, unless there are none or a sync is in flight. */
    public void flush() {
        if (syncing || pending.isEmpty()) {
            return;
        }
        Segment full = null;
        if (spare != null && segment.after(position, pendingBytes + OVERHEAD_BYTES) > segmentBytes) {
            full = segment;
            rollTo(spare);
        }
        for (int i = 0; i < pending.size(); i++) {
            retention.note(pending.get(i));
        }
        Frame frame = new Frame(nextSequence++, retention.release(), pending);
        pending = new ArrayList<>(pending.size());
        pendingBytes = 0;
        syncing = true;
        Write write = new Write(full, segment, position, frame, appended);
        disk.submit(Disk.Lane.LOG, write, write);
    }

    private void rollTo(Segment next) {
        segment = next;
        position = next.firstFrameAt();
        spare = null;
        spareOrdered = false;
        pending.addAll(0, retention.beginSegment());
    }

    private void orderSpare() {
        spareOrdered = true;
        long number = segment.number() + 1;
        disk.submit(Disk.Lane.SNAPSHOT, folder -> free.take(folder, number), made -> spare = made);
    }

    /** So that the loss of a segment is noticed after a power cut too. */
    private void storeMark(SyncMark mark) {
        Disk.Job<Boolean> store = folder -> {
            synced.store(mark);
            return true;
        };
        disk.submit(Disk.Lane.SNAPSHOT, store, stored -> {});
    }

    private void releaseSegmentsBefore(long needed) {
        long from = oldestSegment;
        oldestSegment = needed;
        Disk.Job<Boolean> release = folder -> {
            free.release(folder, from, needed);
            return true;
        };
        disk.submit(Disk.Lane.SNAPSHOT, release, released -> {});
    }

    /** One group's way to the disk: {@link #run} on the log's lane, then {@link #accept} on the node's thread. */
    private final class Write implements Disk.Job<Frame>, Consumer<Frame> {
        private final @Nullable Segment full;
        private final Segment target;
        private final long at;
        private final Frame frame;
        private final long through;

        Write(@Nullable Segment full, Segment target, long at, Frame frame, long through) {
            this.full = full;
            this.target = target;
            this.at = at;
            this.frame = frame;
            this.through = through;
        }

        @Override
        public Frame run(Folder folder) throws IOException {
            if (full != null) {
                full.close();
            }
            frame.encode(encoder.clear());
            target.write(at, encoder.view());
            synced.note(mark());
            return frame;
        }

        @Override
        public void accept(Frame written) {
            syncing = false;
            position = target.after(at, encoder.size());
            durable = through;
            if (at == target.firstFrameAt()) {
                storeMark(mark());
            }
            if (written.oldestSegment() > oldestSegment) {
                releaseSegmentsBefore(written.oldestSegment());
            }
            if (!spareOrdered && position > segmentBytes / 2) {
                orderSpare();
            }
            onDurable.accept(through);
        }

        private SyncMark mark() {
            return new SyncMark(target.number(), frame.sequence());
        }
    }
}
