package io.quorumlab.internal.peers;

import java.util.Objects;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.HdrHistogram.Histogram;
import org.HdrHistogram.Recorder;
import org.jspecify.annotations.Nullable;

/** Keeps a number of writes outstanding: each acknowledgement sends the next, from the system's own thread. */
final class ClosedLoop {
    private static final long DRAIN_SECONDS = 30;

    private final Peer.Writer writer;
    private final Plan.Phase phase;
    private final Recorder latencies = new Recorder(1000, TimeUnit.MINUTES.toNanos(1), 3);
    private final CountDownLatch running;
    private volatile boolean isOver;
    private volatile @Nullable String failure;

    ClosedLoop(Peer.Writer writer, Plan.Phase phase) {
        this.writer = writer;
        this.phase = phase;
        this.running = new CountDownLatch(phase.outstanding());
    }

    /** Runs the phase. One failed or lost write voids it. */
    Figure measure(String system, Contestant.Route route) throws InterruptedException {
        writer.begin(() -> {
            for (int caller = 0; caller < phase.outstanding(); caller++) {
                new Caller(caller).send(System.nanoTime());
            }
        });
        Thread.sleep(phase.warmUpMillis());
        latencies.reset();
        long start = System.nanoTime();
        Thread.sleep(phase.measuredMillis());
        Histogram measured = latencies.getIntervalHistogram();
        double seconds = (System.nanoTime() - start) / 1e9;
        isOver = true;
        if (!running.await(DRAIN_SECONDS, TimeUnit.SECONDS) || failure != null) {
            throw new IllegalStateException("a write failed: " + Objects.requireNonNullElse(failure, "no answer"));
        }
        if (measured.getTotalCount() == 0) {
            throw new IllegalStateException("no write was acknowledged in the measured time");
        }
        return new Figure(
                system,
                route,
                phase.outstanding(),
                measured.getTotalCount() / seconds,
                measured.getValueAtPercentile(50) / 1e6,
                measured.getValueAtPercentile(99) / 1e6);
    }

    private final class Caller implements Peer.Callback {
        private int key;
        private long sentAt;

        Caller(int firstKey) {
            key = firstKey;
        }

        void send(long now) {
            sentAt = now;
            key = (key + phase.outstanding()) % ResultTable.KEYS;
            writer.put(key, this);
        }

        @Override
        public void acknowledged() {
            long now = System.nanoTime();
            latencies.recordValue(now - sentAt);
            if (isOver) {
                running.countDown();
            } else {
                send(now);
            }
        }

        @Override
        public void failed(String reason) {
            failure = reason;
            running.countDown();
        }
    }
}
