package io.quorumlab.internal.jmh;

import io.quorumlab.api.Bytes;
import io.quorumlab.api.Limits;
import io.quorumlab.internal.host.Disk;
import io.quorumlab.internal.sim.EventQueue;
import io.quorumlab.internal.sim.SimDisk;
import io.quorumlab.internal.storage.Identity;
import io.quorumlab.internal.storage.LogOp;
import io.quorumlab.internal.storage.StoredState;
import io.quorumlab.internal.storage.Wal;
import io.quorumlab.spi.Entry;
import io.quorumlab.spi.Rng;
import io.quorumlab.spi.Snapshot;
import java.io.IOException;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/** The processor time of framing, checksumming and writing one entry, on a disk in memory. */
@State(Scope.Thread)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
public class WalBenchmark extends Timed {
    private static final int SNAPSHOT_EVERY = 1000;

    @Param({"128", "32768"})
    public int bytes;

    private final EventQueue events = new EventQueue();
    private Wal wal;
    private Entry entry;
    private long index;

    @Setup(Level.Trial)
    public void open() throws IOException {
        Disk disk = new SimDisk(events, 0, new Rng(0)).attach(Runnable::run);
        wal = new StoredState(disk.folder(), new Identity("wal", "none", 1), Limits.DEFAULT.segmentBytes())
                .openLog(disk, ops -> {});
        entry = Entry.commands(1, Bytes.wrap(new byte[bytes]));
    }

    @Benchmark
    public long writeEntry() {
        wal.append(new LogOp.Put(++index, entry));
        if (index % SNAPSHOT_EVERY == 0) {
            wal.append(new LogOp.Adopt(new Snapshot(index, 1)));
        }
        wal.flush();
        while (events.size() > 0) {
            events.runNext();
        }
        return wal.durable();
    }
}
