package io.quorumlab.vertx;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import io.quorumlab.api.Bytes;
import io.quorumlab.api.Nodes;
import io.quorumlab.api.StateMachine;
import io.quorumlab.internal.node.NodeObserver;
import io.quorumlab.spi.Replica;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.LongStream;

/** Turns what a node does into meters. */
final class MetricsObserver implements NodeObserver {
    private static final Duration[] BUCKETS = LongStream.of(
                    100, 250, 500, 1_000, 2_500, 5_000, 10_000, 25_000, 50_000, 100_000, 250_000, 1_000_000, 5_000_000)
            .mapToObj(micros -> Duration.ofNanos(micros * 1000))
            .toArray(Duration[]::new);

    private final MeterRegistry registry;
    private final int self;
    private final AtomicLong leader;
    private final AtomicLong epoch;
    private final AtomicLong commitIndex;
    private final AtomicLong appliedIndex;
    private final AtomicLong peers;
    private final Counter leaderChanges;
    private final Counter syncs;
    private final Counter sentBytes;
    private final Counter receivedBytes;
    private final Counter busy;
    private final Answers writes;
    private final Answers reads;

    MetricsObserver(MeterRegistry registry, int node) {
        this.registry = registry;
        this.self = node;
        leader = gauge("leader", "The id of the node that this one takes for the leader, or 0");
        epoch = gauge("epoch", "The protocol's term, ballot or epoch");
        commitIndex = gauge("commit.index", "The last entry known to be committed");
        appliedIndex = gauge("applied.index", "The last entry applied");
        peers = gauge("peers.connected", "Nodes with an open connection to this one");
        leaderChanges = counter("leader.changes", "Times that this node has come to know a leader");
        syncs = counter("syncs", "Syncs of the log");
        sentBytes = counter("peer.sent.bytes", "Messages to other nodes");
        receivedBytes = counter("peer.received.bytes", "Messages from other nodes");
        busy = counter("busy.replies", "Requests turned away for overload");
        writes = new Answers(
                counter("writes", "Writes committed for clients"),
                timer("commit", "The slowest write of a turn, from its arrival until it is committed"));
        reads = new Answers(
                counter("reads", "Reads answered"),
                timer("read", "The slowest read of a turn, from its arrival until it is answered"));
    }

    @Override
    public void campaigning(long round, String reason) {
        Counter.builder("quorumlab.elections")
                .description("Elections that this node has begun")
                .tags("node", Nodes.name(self), "reason", reason)
                .register(registry)
                .increment();
    }

    @Override
    public void leading(long newEpoch) {
        following(self);
    }

    @Override
    public void following(int newLeader) {
        leader.setOpaque(newLeader);
        leaderChanges.increment(newLeader == Nodes.NONE ? 0 : 1);
    }

    @Override
    public void connected(long nodes) {
        peers.setOpaque(Nodes.count(nodes));
    }

    @Override
    public void committed(long from, long through) {
        commitIndex.setOpaque(through);
    }

    @Override
    public void reached(long index, StateMachine.Capture state) {
        appliedIndex.setOpaque(index);
    }

    @Override
    public void checkpointed(long index, StateMachine.Capture state) {
        appliedIndex.setOpaque(index);
        commitIndex.setOpaque(Math.max(index, commitIndex.getPlain()));
    }

    @Override
    public void turnEnded(Replica.Status status) {
        epoch.setOpaque(status.epoch());
        writes.publish();
        reads.publish();
    }

    @Override
    public void synced(long ops) {
        syncs.increment();
    }

    @Override
    public void sent(int to, Object message, Bytes frame) {
        sentBytes.increment(frame.length());
    }

    @Override
    public void received(int from, Bytes frame) {
        receivedBytes.increment(frame.length());
    }

    @Override
    public void turnedAway() {
        busy.increment();
    }

    @Override
    public void answered(boolean isWrite, long nanos) {
        (isWrite ? writes : reads).add(nanos);
    }

    private AtomicLong gauge(String name, String description) {
        AtomicLong value = new AtomicLong();
        Gauge.builder("quorumlab." + name, value, AtomicLong::doubleValue)
                .description(description)
                .tag("node", Nodes.name(self))
                .register(registry);
        return value;
    }

    private Counter counter(String name, String description) {
        return Counter.builder("quorumlab." + name)
                .description(description)
                .tag("node", Nodes.name(self))
                .register(registry);
    }

    private Timer timer(String name, String description) {
        return Timer.builder("quorumlab." + name)
                .description(description)
                .tag("node", Nodes.name(self))
                .serviceLevelObjectives(BUCKETS)
                .register(registry);
    }

    /** Gathers a turn's answers, so that each costs an addition and a comparison, not a timer's clock and locks. */
    private static final class Answers {
        private final Counter total;
        private final Timer slowest;
        private int count;
        private long slowestNanos;

        Answers(Counter total, Timer slowest) {
            this.total = total;
            this.slowest = slowest;
        }

        void add(long nanos) {
            count++;
            slowestNanos = Math.max(slowestNanos, nanos);
        }

        void publish() {
            if (count > 0) {
                total.increment(count);
                slowest.record(slowestNanos, TimeUnit.NANOSECONDS);
                count = 0;
                slowestNanos = 0;
            }
        }
    }
}
