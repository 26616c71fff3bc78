package io.quorumlab.internal.storage;

import io.quorumlab.api.Bytes;
import io.quorumlab.api.Nodes;
import io.quorumlab.api.StateMachine;
import io.quorumlab.internal.host.Disk;
import io.quorumlab.internal.host.Folder;
import io.quorumlab.spi.Snapshot;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A node's snapshot files. They are streamed, never held in memory, and name no node, so a copy is valid anywhere in the
 * cluster. Used from the node's thread; the work runs on {@link Disk.Lane#SNAPSHOT}, in the order it was asked for.
 */
public final class SnapshotStore {
    private final Disk disk;
    private final Identity owner;

    /** Those whose files are on the way, and whose callers have yet to hear of it. */
    private final List<Snapshot> arriving = new ArrayList<>();

    private @Nullable Incoming live;

    /** The file of the latest transfer. Only jobs touch it. */
    private @Nullable Draft received;

    /** Consumes a snapshot's body. Damage surfaces as a {@link StorageException} from the stream. */
    @FunctionalInterface
    public interface Reader {
        void read(SnapshotInput in) throws IOException;
    }

    /** A part of a snapshot's file, which is {@code totalBytes} long. */
    public record Chunk(Bytes bytes, long totalBytes) {}

    private interface Work {
        void run(Folder folder) throws IOException;
    }

    public SnapshotStore(Disk disk, Identity identity) {
        this.disk = disk;
        this.owner = new Identity(identity.cluster(), identity.protocol(), Nodes.NONE);
    }

    /** Writes a snapshot, and calls {@code done} once it is durable. */
    public void write(Snapshot snapshot, StateMachine.Capture body, Runnable done) {
        arriving.add(snapshot);
        Work write = folder -> {
            Draft draft = new Draft(folder, "capture");
            SnapshotOutput out = new SnapshotOutput(draft, FileHeader.encode(owner, FileNames.snapshot(snapshot)));
            body.writeTo(out);
            out.finish();
            draft.publishAs(FileNames.snapshot(snapshot));
        };
        submit(write, () -> {
            arriving.remove(snapshot);
            done.run();
        });
    }

    /** Reads a snapshot during recovery, blocking. */
    public void readNow(Snapshot snapshot, Reader reader) throws IOException {
        read(disk.folder(), owner, snapshot, reader);
    }

    /** Runs {@code reader} on the lane. A missing or damaged file ends the process. */
    public void read(Snapshot snapshot, Reader reader, Runnable done) {
        submit(folder -> read(folder, owner, snapshot, reader), done);
    }

    /** Reads the raw file of a retained snapshot, for {@link Incoming#append}. Outside the file a chunk is empty. */
    public void readChunk(Snapshot snapshot, long offset, int maxBytes, Consumer<Chunk> done) {
        Disk.Job<Chunk> read = folder -> {
            try (Folder.File file = open(folder, snapshot)) {
                long size = file.size();
                return new Chunk(offset < 0 || offset >= size ? Bytes.EMPTY : file.read(offset, maxBytes), size);
            }
        };
        disk.submit(Disk.Lane.SNAPSHOT, read, done);
    }

    /** Starts taking in another node's file, and abandons any earlier transfer. */
    public Incoming receive(Snapshot snapshot) {
        Incoming incoming = new Incoming(snapshot);
        live = incoming;
        return incoming;
    }

    /** Deletes all other snapshots, but for those that are still being written or received. */
    public void retainOnly(List<Snapshot> keep) {
        List<String> kept = new ArrayList<>();
        keep.forEach(snapshot -> kept.add(FileNames.snapshot(snapshot)));
        arriving.forEach(snapshot -> kept.add(FileNames.snapshot(snapshot)));
        Work delete = folder -> {
            boolean deleted = false;
            for (String name : folder.list()) {
                if (FileNames.isSnapshot(name) && !kept.contains(name)) {
                    folder.delete(name);
                    deleted = true;
                }
            }
            if (deleted) {
                folder.sync();
            }
        };
        submit(delete, () -> {});
    }

    static void read(Folder folder, Identity owner, Snapshot snapshot, Reader reader) throws IOException {
        try (Folder.File file = open(folder, snapshot)) {
            SnapshotInput in = new SnapshotInput(file, owner, FileNames.snapshot(snapshot));
            reader.read(in);
            in.verifyRest();
        }
    }

    private void submit(Work work, Runnable done) {
        Disk.Job<Boolean> job = folder -> {
            work.run(folder);
            return true;
        };
        disk.submit(Disk.Lane.SNAPSHOT, job, ran -> done.run());
    }

    private static Folder.File open(Folder folder, Snapshot snapshot) throws IOException {
        if (!folder.list().contains(FileNames.snapshot(snapshot))) {
            throw StorageException.damaged("the data folder", FileNames.snapshot(snapshot) + " is missing");
        }
        return folder.open(FileNames.snapshot(snapshot));
    }

    /** A snapshot arriving in chunks. Once abandoned or finished it still calls back, and stores nothing. */
    public final class Incoming {
        private final Snapshot snapshot;

        /** Only jobs touch it. */
        private @Nullable Draft draft;

        private Incoming(Snapshot snapshot) {
            this.snapshot = snapshot;
        }

        /** Adds the next chunk. It is not yet durable when {@code done} is called. */
        public void append(Bytes chunk, Runnable done) {
            submit(live == this ? folder -> draft(folder).append(chunk) : folder -> {}, done);
        }

        /** Verifies the file and makes it a durable snapshot, or reports false and discards it. */
        public void finish(Consumer<Boolean> done) {
            if (live != this) {
                disk.submit(Disk.Lane.SNAPSHOT, folder -> false, done);
                return;
            }
            live = null;
            arriving.add(snapshot);
            disk.submit(Disk.Lane.SNAPSHOT, this::publish, sound -> {
                arriving.remove(snapshot);
                done.accept(sound);
            });
        }

        private boolean publish(Folder folder) throws IOException {
            Draft whole = draft(folder);
            received = null;
            try {
                new SnapshotInput(whole.file(), owner, FileNames.snapshot(snapshot)).verifyRest();
            } catch (StorageException e) {
                whole.discard();
                return false;
            }
            whole.publishAs(FileNames.snapshot(snapshot));
            return true;
        }

        private Draft draft(Folder folder) throws IOException {
            if (draft == null) {
                if (received != null) {
                    received.discard();
                }
                draft = new Draft(folder, "transfer");
                received = draft;
            }
            return draft;
        }
    }
}
