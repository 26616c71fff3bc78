package io.quorumlab.internal.storage;

import static org.assertj.core.api.Assertions.assertThat;

import io.quorumlab.api.Bytes;
import io.quorumlab.api.Membership;
import io.quorumlab.api.Nodes;
import io.quorumlab.internal.host.Disk;
import io.quorumlab.internal.host.Folder;
import io.quorumlab.internal.sim.EventQueue;
import io.quorumlab.internal.sim.SimDisk;
import io.quorumlab.spi.Encoder;
import io.quorumlab.spi.Entry;
import io.quorumlab.spi.Rng;
import io.quorumlab.spi.Snapshot;
import io.quorumlab.testkit.Fuzz;
import java.io.IOException;
import java.util.List;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.PropertyDefaults;
import net.jqwik.api.Provide;

/** Damaged files, beyond the single cuts and flipped bits that the storage's own tests go through one by one. */
@PropertyDefaults(tries = 3000)
class StorageFuzzTest {
    private static final Identity OWNER = new Identity("test", "paper", 1);
    private static final int SEGMENT_BYTES = 3 * Folder.BLOCK_BYTES;
    private static final String LOG = FileNames.segment(Segment.FIRST_NUMBER);
    private static final Snapshot SNAPSHOT = new Snapshot(9, 2);
    private static final Bytes STATE = Bytes.utf8("the state");

    /** With its header, a frame nearly fills a block, so that little of the damage falls on padding. */
    private static final Entry ENTRY = Entry.commands(1, Bytes.utf8("x".repeat(4060)));

    @Property
    void aLogGivesBackAPrefixOfWhatWasWrittenOrIsRefused(@ForAll("logs") Bytes log) {
        Fuzz.assertReadOrRefused(
                log,
                input -> {
                    Folder folder = diskWith(LOG, input).folder();
                    SyncedFile.open(folder, OWNER);
                    Recovered recovered = new StoredState(folder, OWNER, SEGMENT_BYTES).recovered();
                    assertThat(recovered.entries().keySet().stream().toList())
                            .isIn(List.of(), List.of(1L), List.of(1L, 2L));
                    assertThat(recovered.entries().values()).allMatch(ENTRY::equals);
                },
                StorageException.class);
    }

    @Provide
    Arbitrary<Bytes> logs() throws IOException {
        EventQueue time = new EventQueue();
        Disk disk = disk(time);
        Wal wal = open(disk);
        for (int index = 1; index <= 2; index++) {
            wal.append(new LogOp.Put(index, ENTRY));
            wal.flush();
            settle(time);
        }
        return Fuzz.damaged(List.of(read(disk, LOG)));
    }

    @Property
    void aFrameWhoseChecksumMissedTheDamageIsReadOrRefused(@ForAll("frames") Bytes frame) {
        Fuzz.assertReadOrRefused(
                frame,
                input -> {
                    Disk disk = disk(new EventQueue());
                    Segment.create(disk.folder(), OWNER, Segment.FIRST_NUMBER, SEGMENT_BYTES, input);
                    SyncedFile.open(disk.folder(), OWNER);
                    open(disk);
                },
                StorageException.class);
    }

    @Provide
    Arbitrary<Bytes> frames() {
        Encoder frame = new Encoder();
        List<LogOp> ops = List.of(
                new LogOp.SetHardState(STATE),
                new LogOp.Put(10, Entry.commands(2, STATE)),
                new LogOp.Put(11, Entry.membership(2, Membership.ofVoters(Nodes.of(1, 2)))),
                new LogOp.TruncateFrom(11),
                new LogOp.Adopt(SNAPSHOT));
        new Frame(1, Segment.FIRST_NUMBER, ops).encode(frame);
        return Fuzz.damaged(List.of(frame.toBytes()));
    }

    @Property
    void aSnapshotGivesBackWhatWasWrittenOrIsRefused(@ForAll("snapshots") Bytes snapshot) throws IOException {
        String name = withSnapshot().folder().list().get(0);
        Fuzz.assertReadOrRefused(
                snapshot,
                input -> new SnapshotStore(diskWith(name, input), OWNER)
                        .readNow(
                                SNAPSHOT,
                                in -> assertThat(Bytes.wrap(in.readAllBytes())).isEqualTo(STATE)),
                StorageException.class);
    }

    @Provide
    Arbitrary<Bytes> snapshots() throws IOException {
        Disk disk = withSnapshot();
        return Fuzz.damaged(List.of(read(disk, disk.folder().list().get(0))));
    }

    private static Disk withSnapshot() {
        EventQueue time = new EventQueue();
        Disk disk = disk(time);
        new SnapshotStore(disk, OWNER).write(SNAPSHOT, STATE::writeTo, () -> {});
        settle(time);
        return disk;
    }

    private static Wal open(Disk disk) throws IOException {
        return new StoredState(disk.folder(), OWNER, SEGMENT_BYTES).openLog(disk, durable -> {});
    }

    private static Disk disk(EventQueue time) {
        return new SimDisk(time, 0, new Rng(1)).attach(Runnable::run);
    }

    private static Disk diskWith(String name, Bytes content) throws IOException {
        Disk disk = disk(new EventQueue());
        try (Folder.File file = disk.folder().open(name)) {
            file.write(0, content);
        }
        return disk;
    }

    private static Bytes read(Disk disk, String name) throws IOException {
        try (Folder.File file = disk.folder().open(name)) {
            return file.read(0, (int) file.size());
        }
    }

    private static void settle(EventQueue time) {
        while (time.size() > 0) {
            time.runNext();
        }
    }
}
