package io.quorumlab.internal.storage;

import static org.assertj.core.api.Assertions.assertThat;

import io.quorumlab.api.Bytes;
import io.quorumlab.api.Nodes;
import io.quorumlab.internal.host.Folder;
import io.quorumlab.internal.sim.EventQueue;
import io.quorumlab.internal.sim.SimDisk;
import io.quorumlab.spi.Entry;
import io.quorumlab.spi.Rng;
import io.quorumlab.spi.Snapshot;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * Ends a node's life before each of its writes, syncs and changes of name, and then cuts the power before each of those of
 * the recovery that follows. The next start must need no help, and must find all that was acknowledged or recovered.
 */
class PowerCutTest {
    private static final int SEGMENT_BYTES = 3 * Folder.BLOCK_BYTES;
    private static final long FOUNDERS = Nodes.of(1, 2, 3);
    private static final int NEVER = Integer.MAX_VALUE;

    @Test
    void aFirstBootAndRolloversAndSnapshotsSurviveEveryCut() throws IOException {
        assertThat(cutEverywhere(Map.of(), 9)).isGreaterThan(100);
    }

    @Test
    void aMigrationAndTheReuseOfItsOldSegmentsSurviveEveryCut() throws IOException {
        Map<String, Bytes> old = new TreeMap<>();
        try (Stream<Path> files = Files.list(Path.of("src/test/folders/format-1/zab/n1"))) {
            for (Path file : files.toList()) {
                old.put(file.getFileName().toString(), Bytes.wrap(Files.readAllBytes(file)));
            }
        }
        assertThat(cutEverywhere(old, 4)).isGreaterThan(50);
    }

    /** Returns how many steps the first life has. */
    private static int cutEverywhere(Map<String, Bytes> files, int groups) throws IOException {
        for (int first = 0; ; first++) {
            boolean firstEnded = false;
            for (boolean isKill : List.of(true, false)) {
                boolean secondEnded = false;
                for (int second = 0; !secondEnded; second++) {
                    Machine machine = new Machine(files, first * 1000L + second);
                    firstEnded = machine.live(first, groups);
                    // A kill leaves writes that recovery reads, and that the second cut can still take away.
                    if (!isKill) {
                        machine.disk.crash();
                    }
                    secondEnded = machine.live(second, 1);
                    machine.disk.crash();
                    machine.live(NEVER, 1);
                    machine.disk.crash();
                    machine.live(NEVER, 0);
                }
            }
            if (firstEnded) {
                return first;
            }
        }
    }

    /** A disk, and what the next recovery may find on it. */
    private static final class Machine {
        private final SimDisk disk;
        private final Identity owner;
        private final long seed;
        private List<Recovered> allowed;

        Machine(Map<String, Bytes> files, long seed) throws IOException {
            this.disk = new SimDisk(new EventQueue(), 0, new Rng(seed));
            this.owner = new Identity("fixture", "zab", 1);
            this.seed = seed;
            Folder folder = disk.attach(Runnable::run).folder();
            for (Map.Entry<String, Bytes> file : files.entrySet()) {
                Folder.File copy = folder.open(file.getKey());
                copy.write(0, file.getValue());
                copy.sync();
            }
            folder.sync();
            this.allowed = List.of(new StoredState(folder, owner, Folder.BLOCK_BYTES).recovered());
        }

        /** Recovers and writes some groups, and says whether that took no more than {@code steps}. */
        boolean live(int steps, int groups) throws IOException {
            PowerCutDisk process = new PowerCutDisk(disk.attach(Runnable::run).folder(), steps);
            StoredState stored = new StoredState(process, owner, SEGMENT_BYTES);
            Recovered state = stored.recovered();
            assertThat(state).as("with seed %d", seed).isIn(allowed);
            SnapshotStore snapshots = new SnapshotStore(process, owner);
            if (state.snapshot().index() > 0) {
                snapshots.readNow(state.snapshot(), body -> {});
            }
            try {
                Wal wal = stored.openLog(process, durable -> allowed = allowed.subList(1, 2));
                allowed = List.of(state);
                stored.remember(FOUNDERS, "kv");
                for (int group = 1; group <= groups; group++) {
                    state = commit(state, group, wal, snapshots, process);
                }
                StoredState.seal(process);
                return true;
            } catch (PowerCutDisk.Cut cut) {
                return false;
            }
        }

        /** Each third group adopts a snapshot, and each fifth is larger than a segment. */
        private Recovered commit(Recovered before, int group, Wal wal, SnapshotStore snapshots, PowerCutDisk process)
                throws IOException {
            NavigableMap<Long, Entry> entries = new TreeMap<>(before.entries());
            long last = entries.isEmpty() ? before.snapshot().index() : entries.lastKey();
            Snapshot snapshot = before.snapshot();
            Bytes hardState = Bytes.utf8("vote " + last);
            Entry entry = Entry.commands(1, Bytes.utf8((last + ",").repeat(group % 5 == 0 ? SEGMENT_BYTES / 2 : 9)));
            List<LogOp> ops =
                    new ArrayList<>(List.of(new LogOp.SetHardState(hardState), new LogOp.Put(last + 1, entry)));
            if (group % 3 == 0) {
                snapshot = new Snapshot(last, 1);
                snapshots.write(snapshot, hardState::writeTo, () -> {});
                process.settle();
                ops.add(new LogOp.Adopt(snapshot));
                entries.clear();
            }
            entries.put(last + 1, entry);
            Recovered after = new Recovered(snapshot, hardState, entries);

            allowed = List.of(before, after);
            ops.forEach(wal::append);
            wal.flush();
            process.settle();
            snapshots.retainOnly(List.of(snapshot));
            process.settle();
            return after;
        }
    }
}
