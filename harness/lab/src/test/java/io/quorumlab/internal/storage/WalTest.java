package io.quorumlab.internal.storage;

import static io.quorumlab.internal.storage.Bench.N1;
import static io.quorumlab.internal.storage.Bench.put;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.quorumlab.api.Bytes;
import io.quorumlab.internal.host.Disk;
import io.quorumlab.internal.host.Folder;
import io.quorumlab.internal.storage.StorageException.Problem;
import io.quorumlab.spi.Entry;
import io.quorumlab.spi.Snapshot;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WalTest {
    private static final int BLOCK = Folder.BLOCK_BYTES;
    private static final int SEGMENT = 16 * BLOCK;
    private static final String FIRST = FileNames.segment(1);

    /** Where the frames of {@link #threeFrames} start. The middle one spans two blocks. */
    private static final int[] STARTS = {BLOCK, 2 * BLOCK, 4 * BLOCK};

    private final Bench bench = new Bench(1);

    @Test
    void recoversWhatTheOperationsAddUpTo() throws IOException {
        Wal wal = bench.openWal(SEGMENT);
        Bytes vote = Bytes.utf8("vote");
        bench.commit(wal, put(1, 10), put(2, 10), put(3, 10), put(4, 10), put(5, 10), new LogOp.SetHardState(vote));
        bench.commit(wal, new LogOp.TruncateFrom(4), put(7, 0), put(3, 20));
        bench.commit(wal, new LogOp.Adopt(new Snapshot(2, 9)), put(2, 10));
        bench.machine.crashLosingUnsynced();

        Recovered recovered = bench.recover(SEGMENT);
        assertThat(recovered.snapshot()).isEqualTo(new Snapshot(2, 9));
        assertThat(recovered.hardState()).isEqualTo(vote);
        assertThat(recovered.entries()).containsOnlyKeys(3L, 7L);
        assertThat(recovered.entries().get(3L).payload()).isEqualTo(Bench.noise(3, 20));
    }

    @Test
    void oneGroupGathersWhileAnotherSyncs() throws IOException {
        List<Long> reported = new ArrayList<>();
        Wal wal = new StoredState(bench.disk.folder(), N1, SEGMENT).openLog(bench.disk, reported::add);
        assertThat(bench.step()).as("opening submits a job").isFalse();
        for (int index = 1; index <= 4; index++) {
            wal.append(put(index, 10));
            wal.flush();
        }
        bench.settle();
        assertThat(reported).containsExactly(1L);
        bench.commit(wal);
        assertThat(reported).containsExactly(1L, 4L);
    }

    @Test
    void aCommitTakesOneSyncThroughRollsAndWhileTheOtherLaneIsBusy() throws IOException {
        Wal wal = bench.openWal(SEGMENT);
        Disk.Job<Boolean> thirtySyncs = folder -> {
            for (int i = 0; i < 30; i++) {
                folder.sync();
            }
            return true;
        };
        bench.disk.submit(Disk.Lane.SNAPSHOT, thirtySyncs, done -> {});
        for (int index = 1; index <= 100; index++) {
            wal.append(put(index, 10));
            wal.flush();
            while (wal.durable() < index) {
                bench.step();
            }
            assertThat(bench.now()).isEqualTo(index * Bench.SYNC_NANOS);
        }
        assertThat(bench.files()).hasSizeGreaterThan(4);
        assertThat(bench.recover(SEGMENT).entries()).hasSize(100);
    }

    @Test
    void framesOfEverySizeSurviveEvenIfLargerThanASegment() throws IOException {
        Wal wal = bench.openWal(2 * BLOCK);
        int[] sizes = IntStream.of(0, BLOCK, 2 * BLOCK)
                .flatMap(edge -> IntStream.rangeClosed(Math.max(1, edge - 50), edge + 50))
                .toArray();
        Arrays.stream(sizes).forEach(size -> bench.commit(wal, put(size, size)));
        assertThat(bench.recover(2 * BLOCK).entries())
                .hasSize(sizes.length)
                .allSatisfy((size, entry) -> assertThat(entry.payload()).isEqualTo(Bench.noise(size, size.intValue())));
    }

    @Test
    void aSegmentCutAnywhereIsRefusedEvenAfterAPowerCut() throws IOException {
        byte[] whole = threeFrames();
        bench.machine.crashLosingUnsynced();
        for (int cut = 0; cut < SEGMENT; cut += cut < 128 ? 1 : 128) {
            bench.replace(FIRST, Arrays.copyOf(whole, cut));
            assertDamaged(FIRST);
        }
    }

    @Test
    void aSegmentThatGrewAndIsCutBackIsRefused() throws IOException {
        Wal wal = bench.openWal(SEGMENT);
        bench.commit(wal, put(1, 10));
        bench.commit(wal, put(2, 2 * SEGMENT));
        bench.replace(FIRST, Arrays.copyOf(bench.read(FIRST), SEGMENT));
        assertDamaged("only through frame 1, but it had been synced through frame 2");
    }

    @Test
    void aTailOfZerosInPlaceOfSyncedFramesIsRefused() throws IOException {
        byte[] whole = threeFrames();
        for (int start : STARTS) {
            bench.replace(FIRST, Arrays.copyOf(Arrays.copyOf(whole, start), SEGMENT));
            assertDamaged("synced through frame 3");
        }
    }

    @Test
    void aFlippedBitStopsTheNodeUnlessItIsInPadding() throws IOException {
        byte[] whole = threeFrames();
        int[] ends = frameEnds(whole);
        int header = FileHeader.encode(N1, FIRST).length() + 12;
        for (int at = 0; at < ends[2] + 600; at += at % BLOCK < 128 ? 1 : 32) {
            byte[] flipped = whole.clone();
            flipped[at] ^= (byte) (4 << (at % 6));
            bench.replace(FIRST, flipped);
            int place = at;
            if (at < header || IntStream.range(0, 3).anyMatch(i -> place >= STARTS[i] && place < ends[i])) {
                assertRefused(at / 4 == 1 ? Problem.UNKNOWN_FORMAT : Problem.DAMAGED, FIRST);
            } else {
                assertThat(bench.recover(SEGMENT).entries()).hasSize(3);
            }
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void afterACleanStopOrARestartEvenAPowerCutLeavesTheLastFrameGuarded(boolean isCleanStop) throws IOException {
        byte[] damaged = threeFrames();
        if (isCleanStop) {
            StoredState.seal(bench.disk.folder());
        } else {
            bench.openWal(SEGMENT);
        }
        bench.machine.crashLosingUnsynced();
        damaged[STARTS[2] + 20] ^= 1;
        bench.replace(FIRST, damaged);
        assertDamaged("synced through frame 3");
    }

    @Test
    void aCommandThatHoldsValidFramesDoesNotTurnATearIntoDamage() throws IOException {
        byte[] frames = threeFrames();
        // One of these shifts would put the copied frames exactly where they were valid.
        for (int shift = 0; shift < 64; shift++) {
            Bench other = new Bench(1);
            Wal wal = other.openWal(SEGMENT);
            wal.append(new LogOp.Put(1, Entry.commands(1, Bytes.wrap(frames).slice(STARTS[0] + shift, 5 * BLOCK))));
            wal.flush();
            other.restart();
            byte[] torn = other.read(FIRST);
            Arrays.fill(torn, STARTS[0], STARTS[0] + BLOCK, (byte) 0);
            other.replace(FIRST, torn);
            assertThat(other.recover(SEGMENT).entries()).isEmpty();
        }
    }

    @Test
    void recoveryWipesATornTail() throws IOException {
        Wal wal = bench.openWal(SEGMENT);
        bench.commit(wal, put(1, 20));
        wal.append(put(2, 5000));
        wal.flush();
        bench.restart();
        byte[] torn = bench.read(FIRST);
        torn[STARTS[1]] = 0;
        bench.replace(FIRST, torn);
        assertThat(Inspection.of(bench.disk.folder()).orElseThrow().isTorn()).isTrue();
        assertThat(bench.recover(SEGMENT).entries()).containsOnlyKeys(1L);
        bench.machine.crashLosingUnsynced();
        assertThat(bench.read(FIRST)).isEqualTo(Arrays.copyOf(Arrays.copyOf(torn, STARTS[1]), SEGMENT));
    }

    /** After a failed sync Linux serves the frame from its cache, and never writes it. */
    @ParameterizedTest
    @ValueSource(ints = {0, 1, 15})
    void aRecoveredFrameWhoseSyncNeverEndedSurvivesTheLossOfItsPages(int before) throws IOException {
        Wal wal = bench.openWal(SEGMENT);
        IntStream.rangeClosed(1, before).forEach(index -> bench.commit(wal, put(index, 10)));
        String segment = FileNames.segment(before / 15 + 1);
        byte[] onDisk = bench.read(segment);
        wal.append(put(before + 1, 10));
        wal.flush();
        assertThat(bench.recover(SEGMENT).entries()).hasSize(before + 1);
        bench.replace(segment, onDisk);
        assertThat(bench.recover(SEGMENT).entries()).hasSize(before + 1);
    }

    @Test
    void restartsWithoutAPowerCutTakeNoMoreRoom() throws IOException {
        for (int index = 1; index <= 5; index++) {
            bench.commit(bench.openWal(SEGMENT), put(index, 10));
        }
        assertThat(bench.files()).containsExactly(FIRST, FileNames.SYNCED);
    }

    @Test
    void whatARestartAfterAKillReadsSurvivesALaterCrash() throws IOException {
        Wal wal = bench.openWal(SEGMENT);
        wal.append(put(1, 10));
        wal.flush();
        bench.machine.kill();
        assertThat(bench.recover(SEGMENT).entries()).containsOnlyKeys(1L);
        bench.machine.crashLosingUnsynced();
        assertThat(bench.recover(SEGMENT).entries()).containsOnlyKeys(1L);
    }

    @Test
    void adoptingKeepsDiskUseFlatAndKeepsTheHardState() throws IOException {
        Wal wal = bench.openWal(SEGMENT);
        bench.commit(wal, new LogOp.SetHardState(Bytes.utf8("vote")));
        for (int index = 1; index <= 1000; index++) {
            bench.commit(wal, put(index, 100));
            if (index % 20 == 10) {
                bench.commit(wal, new LogOp.Adopt(new Snapshot(index - 3, 1)));
            }
            assertThat(bench.usedBytes()).isLessThanOrEqualTo(4 * SEGMENT + 4 * BLOCK);
        }
        Recovered recovered = bench.recover(SEGMENT);
        assertThat(recovered.hardState().asUtf8()).isEqualTo("vote");
        assertThat(recovered.snapshot()).isEqualTo(new Snapshot(987, 1));
        assertThat(recovered.entries()).hasSize(13);
    }

    @Test
    void aReusedFileShowsNoneOfItsOldFramesAndNoTear() throws IOException {
        Wal wal = bench.openWal(SEGMENT);
        int reused = 0;
        // The first frames fill their files, and later ones leave the ends alone, through several cycles of markers.
        for (int index = 1; index <= 1500; index++) {
            bench.commit(wal, new LogOp.Adopt(new Snapshot(index - 1, 1)), put(index, index < 60 ? 18_000 : 22_400));
            List<Long> segments = FileNames.segmentsIn(bench.disk.folder());
            Replay replay = new Replay(bench.disk.folder(), N1);
            assertThat(replay.recovered().entries()).containsOnlyKeys((long) index);
            assertThat(replay.isTorn()).as("torn after %d", index).isFalse();
            reused += bench.read(FileNames.segment(segments.get(segments.size() - 1)))[SEGMENT - BLOCK] != 0 ? 1 : 0;
        }
        assertThat(reused).as("times that the newest file held old frames").isPositive();
    }

    @Test
    void aMissingSegmentOrAWipedEndOfOneIsDamageEvenAfterAPowerCut() throws IOException {
        Map<String, Bytes> whole = threeSegments();
        for (String name : List.of(FIRST, FileNames.segment(2), FileNames.segment(3))) {
            bench.disk.folder().delete(name);
            assertDamaged(name + " is missing");
            bench.replace(name, Arrays.copyOf(whole.get(name).slice(0, BLOCK).toArray(), SEGMENT));
            assertDamaged(name);
            bench.restore(whole);
        }
        bench.replace(
                FIRST, Arrays.copyOf(whole.get(FIRST).slice(0, SEGMENT - BLOCK).toArray(), SEGMENT));
        assertDamaged("frames are missing");
        bench.restore(whole);
        assertThat(bench.recover(SEGMENT).entries()).hasSize(35);
    }

    @Test
    void theLossOfAllSegmentsIsDamage() throws IOException {
        bench.restore(Map.of(FileNames.SYNCED, threeSegments().get(FileNames.SYNCED)));
        assertDamaged("all its segments are missing");
    }

    @Test
    void theRecordOfSyncsCanNeitherGoMissingNorBeWiped() throws IOException {
        Bytes synced = threeSegments().get(FileNames.SYNCED);
        bench.disk.folder().delete(FileNames.SYNCED);
        assertDamaged("'synced' is missing");
        bench.replace(FileNames.SYNCED, synced.slice(0, 2 * BLOCK).toArray());
        assertDamaged("synced is damaged: it ends early");
        bench.replace(FileNames.SYNCED, Arrays.copyOf(synced.slice(0, BLOCK).toArray(), synced.length()));
        assertDamaged("synced is damaged: it fails its checksums");
    }

    @Test
    void anotherNodeClusterOrProtocolIsRefused() throws IOException {
        threeFrames();
        for (Identity other : List.of(
                new Identity("test", "paper", 2), new Identity("live", "paper", 1), new Identity("test", "rock", 1))) {
            assertThatThrownBy(() -> new StoredState(bench.disk.folder(), other, SEGMENT))
                    .hasMessageContaining("belongs to n1 of the paper cluster 'test', not to n")
                    .isInstanceOfSatisfying(
                            StorageException.class, e -> assertThat(e.problem()).isEqualTo(Problem.FOREIGN));
        }
    }

    @Test
    void aLaterFormatIsRefused() throws IOException {
        byte[] later = threeFrames();
        later[7] = 3;
        bench.replace(FIRST, later);
        assertThatThrownBy(() -> bench.openWal(SEGMENT)).hasMessageContaining("has format 3");
    }

    private byte[] threeFrames() throws IOException {
        Wal wal = bench.openWal(SEGMENT);
        bench.commit(wal, put(1, 20));
        bench.commit(wal, put(2, 5000));
        bench.commit(wal, put(3, 30));
        return bench.read(FIRST);
    }

    /** Ends with a power cut. */
    private Map<String, Bytes> threeSegments() throws IOException {
        Wal wal = bench.openWal(SEGMENT);
        for (int index = 1; index <= 35; index++) {
            bench.commit(wal, put(index, 100));
        }
        bench.machine.crashLosingUnsynced();
        return bench.contents();
    }

    private static int[] frameEnds(byte[] segment) {
        int[] ends = {STARTS[1], STARTS[2], STARTS[2] + BLOCK};
        for (int frame = 0; frame < ends.length; frame++) {
            while (segment[ends[frame] - 1] == 0) {
                ends[frame]--;
            }
        }
        return ends;
    }

    private void assertDamaged(String message) throws IOException {
        assertRefused(Problem.DAMAGED, message);
    }

    /** By recovery and by inspection alike, and with no change to the folder. */
    private void assertRefused(Problem problem, String message) throws IOException {
        Map<String, Bytes> before = bench.contents();
        for (ThrowingCallable open :
                List.<ThrowingCallable>of(() -> bench.openWal(SEGMENT), () -> Inspection.of(bench.disk.folder()))) {
            assertThatThrownBy(open)
                    .hasMessageContaining(message)
                    .isInstanceOfSatisfying(
                            StorageException.class, e -> assertThat(e.problem()).isEqualTo(problem));
        }
        assertThat(bench.contents()).isEqualTo(before);
    }
}
