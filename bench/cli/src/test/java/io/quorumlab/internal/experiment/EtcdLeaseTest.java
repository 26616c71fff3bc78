package io.quorumlab.internal.experiment;

import static org.assertj.core.api.Assertions.assertThat;

import io.quorumlab.api.Bytes;
import io.quorumlab.api.Outcome;
import io.quorumlab.api.Scheduler;
import io.quorumlab.api.StateMachine;
import io.quorumlab.etcd.store.Command.Describe;
import io.quorumlab.etcd.store.Command.Grant;
import io.quorumlab.etcd.store.Command.Renew;
import io.quorumlab.etcd.store.CoordinationStore;
import io.quorumlab.etcd.store.Result;
import io.quorumlab.internal.config.Catalog;
import io.quorumlab.internal.handover.ElectionApplication;
import io.quorumlab.internal.sim.Simulator;
import io.quorumlab.internal.spec.file.SpecReader;
import io.quorumlab.internal.trial.TrialPlan;
import io.quorumlab.internal.trial.TrialResult;
import io.quorumlab.internal.trial.run.ActorApplication;
import io.quorumlab.internal.trial.run.ActorContext;
import io.quorumlab.internal.trial.run.Actors;
import io.quorumlab.spi.Protocol;
import io.quorumlab.spi.Rng;
import io.quorumlab.spi.Workload;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** No lease ends before its time has passed since an answered grant or renewal was sent, whatever happens to the leader. */
class EtcdLeaseTest {
    private static final int SEEDS = Integer.getInteger("etcd.seeds", 5);
    private static final long TTL_NANOS = 2_000_000_000;
    private static final long LAST_REQUEST_NANOS = 26_000_000_000L;

    /** The paused and the isolated leader come back, thinking that leases are overdue which their successors have renewed. */
    private static final String FAILOVERS = """
            nodes: 3
            duration: 32s
            workload: {rate: 0}
            snapshot: {every: 20}
            faults:
              - {at: 2s..3s, crash: leader, for: 1s}
              - {at: 5s..6s, pause: leader, for: 2500ms}
              - {at: 10s..11s, isolate: leader, for: 2500ms}
              - {at: 15s..16s, kill: leader, for: 500ms}
              - {at: 18s..19s, transfer: follower}
              - {at: 21s..22s, crash: all, for: 1s}
            """;

    static List<Protocol<?>> protocols() {
        return Catalog.discover(EtcdLeaseTest.class.getClassLoader()).protocols();
    }

    @ParameterizedTest
    @MethodSource("protocols")
    void everyLeaseEndsAndNoneEarly(Protocol<?> protocol) {
        for (long seed = 0; seed < SEEDS; seed++) {
            Holders holders = new Holders();
            TrialResult result = run(protocol, holders, FAILOVERS, seed);

            assertThat(result.timeline().leaders()).hasSizeGreaterThanOrEqualTo(6);
            assertThat(holders.lifetimes())
                    .as("seed %d", seed)
                    .hasSizeGreaterThan(30)
                    .allMatch(nanos -> nanos >= TTL_NANOS);
        }
    }

    /** The one assumption, and the proof that the test above can fail. */
    @ParameterizedTest
    @MethodSource("protocols")
    void aLeadersFastClockEndsThemEarly(Protocol<?> protocol) {
        Holders holders = new Holders();
        run(protocol, holders, FAILOVERS + "  - {clock-rate: all, rate: 1.1}\n", 0);

        assertThat(holders.lifetimes()).anyMatch(nanos -> nanos < TTL_NANOS);
    }

    private static TrialResult run(Protocol<?> protocol, Holders holders, String spec, long seed) {
        TrialResult result =
                new Simulator().run(new TrialPlan(protocol, holders, SpecReader.parse(spec, protocol), seed, false));
        assertThat(result.violation()).isNull();
        return result;
    }

    /** Takes leases and renews them for a while, often at the last moment. */
    private static final class Holders implements ActorApplication {
        private final ElectionApplication store = new ElectionApplication();
        private final Map<Long, Long> lastSentAt = new TreeMap<>();
        private final Map<Long, Long> endedAt = new TreeMap<>();

        List<Long> lifetimes() {
            assertThat(endedAt.keySet()).containsAll(lastSentAt.keySet());
            List<Long> lifetimes = new ArrayList<>();
            lastSentAt.forEach((lease, sentAt) -> lifetimes.add(endedAt.get(lease) - sentAt));
            return lifetimes;
        }

        @Override
        public String name() {
            return "leases";
        }

        @Override
        public StateMachine newStateMachine() {
            return store.newStateMachine();
        }

        @Override
        public Supplier<Operation> operations(Workload workload, Rng random) {
            return store.operations(workload, random);
        }

        @Override
        public Actors actors(ActorContext context) {
            Actors real = store.actors(context);
            return new Actors() {
                @Override
                public Sidecar attach(StateMachine machine, Scheduler clock, ActorContext.Connection cluster) {
                    noteEndings((CoordinationStore) machine, context.scheduler());
                    return real.attach(machine, clock, cluster);
                }

                @Override
                public void start() {
                    ActorContext.Connection cluster = context.clients().get();
                    for (long lease = 1; lease <= 50; lease++) {
                        Bytes grant = new Grant(lease, TTL_NANOS / 1_000_000).encode();
                        context.scheduler()
                                .at(
                                        context.random().between(0, LAST_REQUEST_NANOS),
                                        () -> ask(context, cluster, grant));
                    }
                }

                @Override
                public void finish() {}
            };
        }

        private void ask(ActorContext context, ActorContext.Connection cluster, Bytes command) {
            long sentAt = context.scheduler().now();
            cluster.submit(command, 0, outcome -> {
                if (Result.decode(((Outcome.Done) outcome).result()) instanceof Result.Leased leased) {
                    lastSentAt.put(leased.lease(), sentAt);
                    long next = sentAt + context.random().between(TTL_NANOS / 2, TTL_NANOS * 21 / 20);
                    if (next < LAST_REQUEST_NANOS && context.random().chance(0.8)) {
                        context.scheduler().at(next, () -> ask(context, cluster, new Renew(leased.lease()).encode()));
                    }
                }
            });
        }

        /** A lease has ended when the first node that had it has it no more. */
        private void noteEndings(CoordinationStore node, Scheduler trueTime) {
            boolean[] had = new boolean[51];
            Runnable look = () -> {
                for (int lease = 1; lease < had.length; lease++) {
                    boolean has = node.state().read(new Describe(lease, false), 1000) instanceof Result.Leased;
                    if (had[lease] && !has) {
                        endedAt.putIfAbsent((long) lease, trueTime.now());
                    }
                    had[lease] = has;
                }
            };
            look.run();
            node.onChange(look);
        }
    }
}
