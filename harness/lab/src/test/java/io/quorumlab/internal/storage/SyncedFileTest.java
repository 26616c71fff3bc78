package io.quorumlab.internal.storage;

import static io.quorumlab.internal.storage.Bench.N1;
import static org.assertj.core.api.Assertions.assertThat;

import io.quorumlab.internal.host.Disk;
import java.io.IOException;
import org.junit.jupiter.api.Test;

class SyncedFileTest {
    /** Few power cuts garble two given blocks, so this takes many. */
    @Test
    void aPowerCutAfterAKillNeverTakesBothDurableSlots() throws IOException {
        for (int seed = 0; seed < 2000; seed++) {
            Bench bench = new Bench(seed);
            SyncedFile.open(bench.disk.folder(), N1).store(new SyncMark(1, 1));
            for (int sequence = 2; sequence <= 3; sequence++) {
                SyncedFile marks = SyncedFile.open(bench.disk.folder(), N1);
                SyncMark mark = new SyncMark(1, sequence);
                Disk.Job<SyncMark> store = folder -> {
                    marks.store(mark);
                    return mark;
                };
                bench.disk.submit(Disk.Lane.SNAPSHOT, store, stored -> {});
                bench.restart();
            }
            bench.machine.crash();
            assertThat(SyncedFile.read(bench.disk.folder(), N1).orElseThrow().sequence())
                    .isBetween(2L, 3L);
        }
    }
}
