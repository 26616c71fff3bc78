package io.quorumlab.internal.trial.meter;

import io.quorumlab.api.Bytes;
import io.quorumlab.api.StateMachine;
import io.quorumlab.internal.node.NodeObserver;
import io.quorumlab.internal.trial.Metrics;
import io.quorumlab.internal.trial.TrialClock;
import io.quorumlab.internal.trial.TrialContext;
import io.quorumlab.spi.Metric;
import io.quorumlab.spi.Rng;
import java.util.HashMap;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/** Measures what happens inside the cluster: commit and read latency at the node, traffic, syncs and marks. */
public final class CostMeter {
    /** Hears of each command once, when the first replica applies it. */
    public interface FirstApply {
        void applied(long index, Bytes command);
    }

    private final TrialContext context;
    private final TrialClock clock;
    private final FirstApply firstApply;
    private final Map<String, long[]> marks = new HashMap<>();
    private final Map<Class<?>, long[]> messagesByKind = new HashMap<>();
    private long traceHash;
    private long highestApplied;
    private long commands;
    private long messages;
    private long bytes;
    private long syncs;
    private long openWrites;
    private long openReads;

    public CostMeter(TrialContext context, FirstApply firstApply) {
        this.context = context;
        this.clock = context.clock();
        this.firstApply = firstApply;
    }

    public NodeObserver observe(int node) {
        return new NodeObserver() {
            @Override
            public void sent(int to, Object message, Bytes frame) {
                hash((long) frame.crc32c() << 16 | (long) node << 8 | to);
                messagesByKind.computeIfAbsent(message.getClass(), kind -> new long[1])[0]++;
                if (clock.isMeasured(clock.now())) {
                    messages++;
                    bytes += frame.length();
                }
            }

            @Override
            public void synced(long ops) {
                syncs += clock.isMeasured(clock.now()) ? 1 : 0;
            }

            @Override
            public void committed(long from, long through) {
                hash(through << 8 | node);
            }

            @Override
            public void applied(long index, long session, long sequence, Bytes command, Bytes result) {
                if (index > highestApplied) {
                    commands += clock.isMeasured(clock.now()) ? 1 : 0;
                    firstApply.applied(index, command);
                }
            }

            @Override
            public void reached(long index, StateMachine.Capture state) {
                highestApplied = Math.max(highestApplied, index);
            }

            @Override
            public void writeArrived() {
                openWrites += clock.isMeasured(clock.now()) ? 1 : 0;
            }

            @Override
            public void writeCommitted(long nanos) {
                openWrites -= measure(Metrics.COMMIT_MS, nanos);
            }

            @Override
            public void readArrived() {
                openReads += clock.isMeasured(clock.now()) ? 1 : 0;
            }

            @Override
            public void readAnswered(long nanos) {
                openReads -= measure(Metrics.READ_MS, nanos);
            }

            @Override
            public void marked(String name) {
                marks.computeIfAbsent(name, key -> new long[1])[0]++;
            }

            @Override
            public void measured(String key, double value) {
                if (clock.isMeasured(clock.now())) {
                    context.measurements().add(key, value);
                }
            }
        };
    }

    /** Folds an event and its time into the trace hash. */
    public void hash(long event) {
        traceHash = Rng.mix(Rng.mix(traceHash + context.scheduler().now()) + event);
    }

    public long traceHash() {
        return traceHash;
    }

    public SortedMap<String, Long> marks() {
        SortedMap<String, Long> counts = new TreeMap<>();
        marks.forEach((name, count) -> counts.put(name, count[0]));
        return counts;
    }

    public SortedMap<String, Long> messages() {
        SortedMap<String, Long> counts = new TreeMap<>();
        messagesByKind.forEach((kind, count) -> counts.merge(kind.getSimpleName(), count[0], Long::sum));
        return counts;
    }

    public void finish(boolean hasWrites) {
        context.measurements().censor(Metrics.COMMIT_MS, openWrites);
        context.measurements().censor(Metrics.READ_MS, openReads);
        if (hasWrites) {
            addPerCommit(Metrics.MESSAGES_PER_COMMIT, messages);
            addPerCommit(Metrics.BYTES_PER_COMMIT, bytes);
            addPerCommit(Metrics.SYNCS_PER_COMMIT, syncs);
        }
    }

    /** Adds a latency that has just ended if its start was measured, and returns how many it added. */
    private int measure(Metric metric, long nanos) {
        if (!clock.isMeasured(clock.now() - nanos)) {
            return 0;
        }
        context.measurements().addNanos(metric, nanos);
        return 1;
    }

    private void addPerCommit(Metric metric, long total) {
        if (commands == 0) {
            context.measurements().censor(metric, 1);
        } else {
            context.measurements().add(metric, (double) total / commands);
        }
    }
}
