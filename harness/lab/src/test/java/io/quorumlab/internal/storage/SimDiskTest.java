package io.quorumlab.internal.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.quorumlab.api.Bytes;
import io.quorumlab.internal.host.Disk;
import io.quorumlab.internal.host.Folder;
import io.quorumlab.spi.Rng;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

/** The simulated disk must be as unkind as the tests of the stores assume. */
class SimDiskTest {
    private static final Bytes TWO_SECTORS = Bytes.utf8("x".repeat(1024));

    private final Bench bench = new Bench(1);
    private final List<Long> completions = new ArrayList<>();

    @Test
    void aJobTakesOneSyncTimeForEachSyncAndLanesOverlap() {
        submit(Disk.Lane.LOG, 0);
        assertThat(completions).isEmpty();
        submit(Disk.Lane.LOG, 3);
        submit(Disk.Lane.LOG, 1);
        submit(Disk.Lane.SNAPSHOT, 2);
        bench.settle();
        bench.machine.setExtraSyncNanos(500);
        submit(Disk.Lane.LOG, 2);
        bench.settle();
        assertThat(completions).containsExactly(0L, 2000L, 3000L, 4000L, 7000L);
    }

    @Test
    void holdingStopsOnlyTheLogsLane() {
        bench.machine.holdSyncs(true);
        submit(Disk.Lane.LOG, 1);
        submit(Disk.Lane.SNAPSHOT, 2);
        bench.settle();
        assertThat(completions).containsExactly(2000L);
        bench.machine.holdSyncs(false);
        bench.settle();
        assertThat(completions).hasSize(2);
    }

    @Test
    void aKillLeavesUnsyncedWritesReadableButUndoesWhatFollowedAnUnfinishedSync() throws IOException {
        bench.replace("file", new byte[0]);
        Disk.Job<Boolean> job = folder -> {
            folder.open("file").write(0, Bytes.utf8("before"));
            folder.open("file").sync();
            folder.open("file").write(0, Bytes.utf8("after!"));
            folder.rename("file", "renamed");
            return true;
        };
        bench.disk.submit(Disk.Lane.LOG, job, done -> completions.add(bench.now()));
        bench.restart();
        bench.settle();
        assertThat(completions).isEmpty();
        assertThat(bench.files()).containsExactly("file");
        assertThat(Bytes.wrap(bench.read("file")).asUtf8()).isEqualTo("before");
        bench.machine.crashLosingUnsynced();
        assertThat(bench.read("file")).isEmpty();
    }

    @Test
    void aCrashKeepsAnySetOfSectorsAndOfNames() throws IOException {
        Set<String> sectors = new TreeSet<>();
        Set<List<String>> names = new HashSet<>();
        for (int seed = 0; seed < 400; seed++) {
            Bench crashing = new Bench(seed);
            crashing.replace("file", new byte[1024]);
            crashing.disk.folder().open("file").write(0, TWO_SECTORS);
            crashing.disk.folder().open("a");
            crashing.disk.folder().open("b");
            crashing.machine.crash();
            byte[] content = crashing.read("file");
            if (content[0] == content[1] && content[1] == content[2]) {
                sectors.add((content[0] == 0 ? "-" : "x") + (content[512] == 0 ? "-" : "x"));
            }
            names.add(crashing.files());
        }
        assertThat(sectors).containsExactly("--", "-x", "x-", "xx");
        assertThat(names).hasSize(4);
    }

    @Test
    void aCrashCanGarbleSyncedBytesInTheBlockOfAWriteAndNoOthers() throws IOException {
        int block = Folder.BLOCK_BYTES;
        Bytes synced = Bench.noise(1, 3 * block);
        int garbled = 0;
        for (int seed = 0; seed < 100; seed++) {
            Bench crashing = new Bench(seed);
            crashing.replace("file", synced.toArray());
            crashing.disk.folder().open("file").write(block + 2048, TWO_SECTORS);
            crashing.machine.crash();
            Bytes left = Bytes.wrap(crashing.read("file"));
            assertThat(left.slice(0, block)).isEqualTo(synced.slice(0, block));
            assertThat(left.slice(2 * block, block)).isEqualTo(synced.slice(2 * block, block));
            garbled += left.slice(block, 2048).equals(synced.slice(block, 2048)) ? 0 : 1;
        }
        assertThat(garbled).isPositive();
    }

    @Test
    void aFailedJobIsThrownInTheProcessAndStopsItsLane() {
        Disk.Job<Boolean> failing = folder -> {
            throw new IOException("disk full");
        };
        bench.disk.submit(Disk.Lane.LOG, failing, done -> completions.add(bench.now()));
        submit(Disk.Lane.LOG, 0);
        assertThatThrownBy(bench::settle).hasRootCauseMessage("disk full");
        bench.settle();
        assertThat(completions).isEmpty();
    }

    @Property(tries = 200)
    void aFileReadsAsAnArrayWould(@ForAll long seed) throws IOException {
        Rng random = new Rng(seed);
        Folder.File file = new Bench(seed).disk.folder().open("file");
        byte[] model = new byte[0];
        for (int step = 0; step < 30; step++) {
            int position = random.below(200);
            Bytes bytes = Bench.noise(random.nextLong(), 1 + random.below(60));
            model = Arrays.copyOf(model, Math.max(model.length, position + bytes.length()));
            if (random.chance(0.3)) {
                file.zero(position, bytes.length());
                Arrays.fill(model, position, position + bytes.length(), (byte) 0);
            } else {
                file.write(position, bytes);
                bytes.copyTo(model, position);
            }
            if (random.chance(0.5)) {
                file.sync();
            }
            int from = random.below(model.length);
            assertThat(file.read(from, 90).toArray())
                    .isEqualTo(Arrays.copyOfRange(model, from, Math.min(from + 90, model.length)));
        }
    }

    private void submit(Disk.Lane lane, int syncs) {
        Disk.Job<Boolean> job = folder -> {
            for (int i = 0; i < syncs; i++) {
                folder.sync();
            }
            return true;
        };
        bench.disk.submit(lane, job, done -> completions.add(bench.now()));
    }
}
