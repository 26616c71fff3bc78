package io.quorumlab.internal.storage;

import static io.quorumlab.internal.storage.Bench.N1;
import static io.quorumlab.internal.storage.Bench.put;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.quorumlab.api.Bytes;
import io.quorumlab.internal.host.Disk;
import io.quorumlab.internal.storage.StorageException.Problem;
import io.quorumlab.spi.Entry;
import io.quorumlab.spi.Snapshot;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;

class WalTest {
    private static final int SEGMENT = 8192;
    private static final String FIRST = Segment.name(1);

    /** Where the frames of {@link #threeFrames} start. The middle one spans two sectors. */
    private static final int[] STARTS = {512, 1024, 2048};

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
        Wal wal = new StoredState(bench.disk.folder(), N1).openLog(bench.disk, SEGMENT, reported::add);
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
        Wal wal = bench.openWal(600);
        for (int size = 1; size <= 1100; size++) {
            bench.commit(wal, put(size, size));
        }
        assertThat(bench.recover(600).entries())
                .hasSize(1100)
                .allSatisfy((size, entry) -> assertThat(entry.payload()).isEqualTo(Bench.noise(size, size.intValue())));
    }

    @Test
    void aLogCutAtAnyByteKeepsTheWholeFramesAndTakesMore() throws IOException {
        byte[] whole = threeFrames();
        int[] ends = frameEnds(whole);
        for (int cut = FileHeader.encode(N1, FIRST).length(); cut <= ends[2]; cut++) {
            int at = cut;
            long frames = Arrays.stream(ends).filter(end -> end <= at).count();
            byte[] cutShort = Arrays.copyOf(whole, cut);
            for (byte[] content : List.of(cutShort, Arrays.copyOf(cutShort, SEGMENT))) {
                bench.replace(FIRST, content);
                Wal wal = bench.openWal(SEGMENT);
                assertThat(bench.recovered.entries()).hasSize((int) frames);
                bench.commit(wal, put(9, 1));
                assertThat(bench.recover(SEGMENT).entries()).hasSize((int) frames + 1);
            }
        }
    }

    @Test
    void aHeaderCutShortIsDamage() throws IOException {
        byte[] whole = threeFrames();
        for (int cut = 0; cut < FileHeader.encode(N1, FIRST).length(); cut++) {
            bench.replace(FIRST, Arrays.copyOf(whole, cut));
            assertRefused(Problem.DAMAGED, () -> bench.openWal(SEGMENT));
        }
    }

    @Test
    void aFlippedBitStopsTheNodeUnlessItIsInTheLastFrameOrInPadding() throws IOException {
        byte[] whole = threeFrames();
        int[] ends = frameEnds(whole);
        int header = FileHeader.encode(N1, FIRST).length();
        for (int at = 0; at < ends[2] + 600; at++) {
            byte[] flipped = whole.clone();
            flipped[at] ^= (byte) (1 << (at % 8));
            bench.replace(FIRST, flipped);
            if (at < header || (at >= STARTS[0] && at < ends[0]) || (at >= STARTS[1] && at < ends[1])) {
                assertRefused(at / 4 == 1 ? Problem.UNKNOWN_FORMAT : Problem.DAMAGED, () -> bench.openWal(SEGMENT));
                assertThat(bench.read(FIRST)).as("the refused file").isEqualTo(flipped);
            } else {
                assertThat(bench.recover(SEGMENT).entries()).hasSize(at >= STARTS[2] && at < ends[2] ? 2 : 3);
            }
        }
    }

    @Test
    void aCommandThatHoldsValidFramesDoesNotTurnATearIntoDamage() throws IOException {
        byte[] frames = threeFrames();
        // One of these shifts would put the copied frames exactly where they were valid.
        for (int shift = 0; shift < 64; shift++) {
            Bench other = new Bench(1);
            Bytes command = Bytes.wrap(frames).slice(STARTS[0] + shift, 3000);
            other.commit(other.openWal(SEGMENT), new LogOp.Put(1, Entry.commands(1, command)));
            byte[] torn = other.read(FIRST);
            Arrays.fill(torn, STARTS[0], STARTS[0] + Segment.SECTOR_BYTES, (byte) 0);
            other.replace(FIRST, torn);
            assertThat(other.recover(SEGMENT).entries()).isEmpty();
        }
    }

    @Test
    void recoveryWipesATornTail() throws IOException {
        byte[] torn = Arrays.copyOf(threeFrames(), STARTS[2]);
        torn[STARTS[1]] = 0;
        bench.replace(FIRST, torn);
        bench.openWal(SEGMENT);
        bench.machine.crashLosingUnsynced();
        assertThat(bench.read(FIRST)).isEqualTo(Arrays.copyOf(Arrays.copyOf(torn, STARTS[1]), SEGMENT));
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
            assertThat(bench.machine.usedBytes()).isLessThanOrEqualTo(4 * SEGMENT);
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
            bench.commit(wal, new LogOp.Adopt(new Snapshot(index - 1, 1)), put(index, index < 60 ? 2200 : 2800));
            List<Long> segments = Segment.numbersIn(bench.disk.folder());
            Replay replay = new Replay(bench.disk.folder(), N1, segments);
            assertThat(replay.recovered().entries()).containsOnlyKeys((long) index);
            assertThat(replay.isTorn()).as("torn after %d", index).isFalse();
            reused += bench.read(Segment.name(segments.get(segments.size() - 1)))[SEGMENT - 512] != 0 ? 1 : 0;
        }
        assertThat(reused).as("times that the newest file held old frames").isPositive();
    }

    @Test
    void aMissingSegmentOrAWipedEndOfOneIsDamage() throws IOException {
        Wal wal = bench.openWal(SEGMENT);
        for (int index = 1; index <= 40; index++) {
            bench.commit(wal, put(index, 100));
        }
        for (String name : List.of(FIRST, Segment.name(2))) {
            byte[] whole = bench.read(name);
            bench.disk.folder().delete(name);
            assertRefused(Problem.DAMAGED, () -> bench.openWal(SEGMENT));
            for (int kept : new int[] {Segment.SECTOR_BYTES, SEGMENT - Segment.SECTOR_BYTES}) {
                bench.replace(name, Arrays.copyOf(Arrays.copyOf(whole, kept), SEGMENT));
                assertRefused(Problem.DAMAGED, () -> bench.openWal(SEGMENT));
            }
            bench.replace(name, whole);
        }
        assertThat(bench.recover(SEGMENT).entries()).hasSize(40);
    }

    @Test
    void anotherNodeClusterOrProtocolIsRefused() throws IOException {
        threeFrames();
        for (Identity other : List.of(
                new Identity("test", "paper", 2), new Identity("live", "paper", 1), new Identity("test", "rock", 1))) {
            assertRefused(Problem.FOREIGN, () -> new StoredState(bench.disk.folder(), other));
        }
        assertThatThrownBy(() -> new StoredState(bench.disk.folder(), new Identity("test", "paper", 2)))
                .hasMessageContaining("belongs to n1 of the paper cluster 'test', not to n2");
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
        bench.commit(wal, put(2, 600));
        bench.commit(wal, put(3, 30));
        return bench.read(FIRST);
    }

    private static int[] frameEnds(byte[] segment) {
        int[] ends = {STARTS[1], STARTS[2], STARTS[2] + Segment.SECTOR_BYTES};
        for (int frame = 0; frame < ends.length; frame++) {
            while (segment[ends[frame] - 1] == 0) {
                ends[frame]--;
            }
        }
        return ends;
    }

    private static void assertRefused(Problem problem, ThrowingCallable open) {
        assertThatThrownBy(open)
                .isInstanceOfSatisfying(
                        StorageException.class, e -> assertThat(e.problem()).isEqualTo(problem));
    }
}
