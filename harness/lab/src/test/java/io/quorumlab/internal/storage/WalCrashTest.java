package io.quorumlab.internal.storage;

import static org.assertj.core.api.Assertions.assertThat;

import io.quorumlab.api.Bytes;
import io.quorumlab.spi.Entry;
import io.quorumlab.spi.Rng;
import io.quorumlab.spi.Snapshot;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class WalCrashTest {
    @Property(tries = 400)
    void aCrashOrKillAtAnyMomentKeepsWholeGroupsAndAllThatWasDurable(@ForAll long seed) throws IOException {
        Rng random = new Rng(seed);
        Bench bench = new Bench(seed);
        int segmentBytes = random.pick(List.of(1, 16_000, 32_768, 1 << 20));
        List<Recovered> allowed = List.of(new Recovered(Snapshot.NONE, Bytes.EMPTY, new TreeMap<>()));
        for (int life = 0; life < 8; life++) {
            Wal wal = bench.openWal(segmentBytes);
            Recovered state = bench.recovered;
            assertThat(state).isIn(allowed);

            // By the number of operations so far.
            List<Recovered> states = new ArrayList<>(List.of(state));
            long flushed = 0;
            for (int steps = random.below(80); steps > 0; steps--) {
                for (int ops = random.below(3); ops > 0; ops--) {
                    LogOp op = draw(state, random);
                    wal.append(op);
                    state = apply(state, op);
                    states.add(state);
                }
                flushed = wal.durable() == flushed ? wal.appended() : flushed;
                wal.flush();
                if (random.chance(0.7)) {
                    bench.step();
                }
            }
            allowed = List.of(states.get((int) wal.durable()), states.get((int) flushed));
            if (random.chance(0.7)) {
                bench.machine.crash();
            }
        }
    }

    private static LogOp draw(Recovered state, Rng random) {
        long base = state.snapshot().index();
        long last = state.entries().isEmpty() ? base : state.entries().lastKey();
        Bytes bytes = Bench.noise(random.nextLong(), random.below(random.chance(0.2) ? 12_000 : 30));
        return switch (random.below(10)) {
            case 0 -> new LogOp.TruncateFrom(random.between(base + 1, last + 1));
            case 1 -> new LogOp.SetHardState(bytes);
            case 2 -> new LogOp.Adopt(new Snapshot(random.between(base, last + 2), random.below(9)));
            case 3 -> new LogOp.Put(random.between(1, last + 3), Entry.commands(random.below(9), bytes));
            default -> new LogOp.Put(last + 1, Entry.commands(random.below(9), bytes));
        };
    }

    private static Recovered apply(Recovered state, LogOp op) {
        Snapshot snapshot = op instanceof LogOp.Adopt adopt ? adopt.snapshot() : state.snapshot();
        Bytes hardState = op instanceof LogOp.SetHardState set ? set.state() : state.hardState();
        long end = op instanceof LogOp.TruncateFrom truncate ? truncate.index() : Long.MAX_VALUE;
        NavigableMap<Long, Entry> entries = new TreeMap<>(state.entries());
        if (op instanceof LogOp.Put put) {
            entries.put(put.index(), put.entry());
        }
        entries.keySet().removeIf(index -> index <= snapshot.index() || index >= end);
        return new Recovered(snapshot, hardState, entries);
    }
}
