package io.quorumlab.internal.storage;

import static io.quorumlab.internal.storage.Bench.N1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.quorumlab.api.Bytes;
import io.quorumlab.spi.Rng;
import io.quorumlab.spi.Snapshot;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class SnapshotStoreTest {
    private static final Identity N2 = new Identity("test", "paper", 2);
    private static final Snapshot TEN = new Snapshot(10, 2);
    private static final Snapshot TWENTY = new Snapshot(20, 3);

    private final Bench bench = new Bench(1);
    private final SnapshotStore store = new SnapshotStore(bench.disk, N1);
    private final Bench far = new Bench(2);
    private SnapshotStore farStore = new SnapshotStore(far.disk, N2);

    @Test
    void aBodyOfAnySizeTravelsInChunksToAnotherNode() throws IOException {
        for (int size : new int[] {0, 1, 65_535, 65_536, 65_537, 5 << 20}) {
            Bytes body = Bench.noise(size, size);
            store.write(TEN, body::writeTo, () -> {});
            SnapshotStore.Incoming incoming = farStore.receive(TEN);
            List<SnapshotStore.Chunk> chunks = new ArrayList<>();
            long offset = 0;
            do {
                store.readChunk(TEN, offset, 50_000, chunk -> chunks.add(0, chunk));
                bench.settle();
                incoming.append(chunks.get(0).bytes(), () -> {});
                offset += chunks.get(0).bytes().length();
            } while (offset < chunks.get(0).totalBytes());
            assertThat(finish(incoming)).isTrue();
            far.machine.crashLosingUnsynced();
            far.restart();
            farStore = new SnapshotStore(far.disk, N2);
            assertThat(read(farStore, TEN)).isEqualTo(body);
            assertThat(read(store, TEN)).isEqualTo(body);
        }
    }

    @Test
    void everyCutFlippedBitAndSurplusByteIsCaughtOnDiskAndInTransit() throws IOException {
        byte[] whole = file(TEN, Bench.noise(1, 100));
        String name = bench.files().get(0);
        List<byte[]> damaged = new ArrayList<>(List.of(Arrays.copyOf(whole, whole.length + 1)));
        for (int at = 0; at < whole.length; at++) {
            byte[] flipped = whole.clone();
            flipped[at] ^= (byte) (1 << (at % 8));
            damaged.add(flipped);
            damaged.add(Arrays.copyOf(whole, at));
        }
        for (byte[] content : damaged) {
            bench.replace(name, content);
            assertThatThrownBy(() -> store.readNow(TEN, in -> {})).isInstanceOf(StorageException.class);
            assertThat(transfer(TEN, content)).isFalse();
            assertThat(far.files()).isEmpty();
        }
    }

    @Test
    void anotherSnapshotOrAnotherClustersIsNotAccepted() throws IOException {
        assertThat(transfer(TWENTY, file(TEN, Bytes.EMPTY))).isFalse();
        new SnapshotStore(bench.disk, new Identity("live", "paper", 1)).write(TEN, out -> {}, () -> {});
        bench.settle();
        assertThat(transfer(TEN, bench.read(bench.files().get(0)))).isFalse();
    }

    @Test
    void aLaterTransferAbandonsTheEarlier() throws IOException {
        Bytes whole = Bytes.wrap(file(TEN, Bytes.utf8("state")));
        SnapshotStore.Incoming earlier = farStore.receive(TWENTY);
        earlier.append(Bench.noise(1, 999), () -> {});
        SnapshotStore.Incoming later = farStore.receive(TEN);
        later.append(whole.slice(0, 9), () -> {});
        earlier.append(Bench.noise(1, 999), () -> {});
        assertThat(finish(earlier)).isFalse();
        farStore.retainOnly(List.of());
        later.append(whole.slice(9, whole.length() - 9), () -> {});
        later.finish(sound -> {});
        farStore.retainOnly(List.of());
        far.settle();
        assertThat(read(farStore, TEN).asUtf8()).isEqualTo("state");
    }

    @Test
    void retainOnlyDeletesTheOthersAfterReadsThatWereAskedForFirst() throws IOException {
        file(TEN, Bytes.utf8("old"));
        store.write(TWENTY, Bytes.utf8("new")::writeTo, () -> {});
        List<Bytes> seen = new ArrayList<>();
        store.read(TEN, in -> seen.add(Bytes.wrap(in.readAllBytes())), () -> {});
        store.retainOnly(List.of(TWENTY));
        bench.settle();
        assertThat(seen).containsExactly(Bytes.utf8("old"));
        assertThatThrownBy(() -> read(store, TEN)).hasMessageContaining("is missing");
        assertThat(read(store, TWENTY).asUtf8()).isEqualTo("new");
    }

    @Property(tries = 100)
    void aCrashLeavesASnapshotWholeOrAbsentAndRecoveryClearsTheRest(@ForAll long seed) throws IOException {
        Bench crashing = new Bench(seed);
        crashing.openWal(4096);
        Bytes body = Bench.noise(seed, 3000);
        boolean[] done = {false};
        new SnapshotStore(crashing.disk, N1).write(TEN, body::writeTo, () -> done[0] = true);
        for (int steps = new Rng(seed).below(3); steps > 0; steps--) {
            crashing.step();
        }
        crashing.machine.crash();
        crashing.openWal(4096);
        assertThat(crashing.files()).noneMatch(FileNames::isDraft);
        if (done[0] || crashing.files().contains(FileNames.snapshot(TEN))) {
            assertThat(read(new SnapshotStore(crashing.disk, N1), TEN)).isEqualTo(body);
        }
    }

    private byte[] file(Snapshot snapshot, Bytes body) throws IOException {
        store.write(snapshot, body::writeTo, () -> {});
        bench.settle();
        return bench.read(bench.files().get(0));
    }

    private boolean transfer(Snapshot snapshot, byte[] file) {
        SnapshotStore.Incoming incoming = farStore.receive(snapshot);
        incoming.append(Bytes.wrap(file), () -> {});
        return finish(incoming);
    }

    private boolean finish(SnapshotStore.Incoming incoming) {
        List<Boolean> verdict = new ArrayList<>();
        incoming.finish(verdict::add);
        far.settle();
        return verdict.get(0);
    }

    private static Bytes read(SnapshotStore from, Snapshot snapshot) throws IOException {
        ByteArrayOutputStream body = new ByteArrayOutputStream();
        from.readNow(snapshot, in -> in.transferTo(body));
        return Bytes.wrap(body.toByteArray());
    }
}
