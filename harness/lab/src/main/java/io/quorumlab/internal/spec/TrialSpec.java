package io.quorumlab.internal.spec;

import io.quorumlab.api.Batching;
import io.quorumlab.api.Limits;
import io.quorumlab.api.Membership;
import io.quorumlab.api.Nodes;
import io.quorumlab.api.ReadMode;
import io.quorumlab.api.SnapshotPolicy;
import io.quorumlab.internal.fault.FaultStep;
import io.quorumlab.spi.Options;
import io.quorumlab.spi.Settings;
import java.util.List;

/**
 * One trial, for any runtime. Times are on the trial's clock.
 *
 * @param nodes the founding voters are n1 to this
 * @param leader the clock starts once this node leads and the others follow; with {@link Nodes#NONE}, at a cold start
 * @param durationNanos how long it runs at most
 * @param warmupNanos operations scheduled before this are not measured
 * @param lease the terms that apply when the workload reads by lease; a length of 0 is the lowest election timeout
 * @param options those of the protocol that runs
 * @param syncNanos what a sync takes; simulator only
 * @param messageCostNanos the processor time that each input takes; simulator only
 * @param cycles if above zero, the faults take turns this many times, each timed from when the cluster has settled
 * @param ending what is done after {@code durationNanos}
 */
public record TrialSpec(
        int nodes,
        int leader,
        long durationNanos,
        long warmupNanos,
        Until until,
        Settings.Timing timing,
        Settings.Window window,
        Settings.Lease lease,
        Options options,
        Batching batching,
        SnapshotPolicy snapshots,
        Limits limits,
        NetworkSpec network,
        long syncNanos,
        long messageCostNanos,
        WorkloadSpec workload,
        List<FaultStep> faults,
        int cycles,
        Ending ending) {
    /** The most founding voters. Ids up to {@link Nodes#MAX_ID} are left for nodes that are added. */
    public static final int MAX_NODES = 31;

    public TrialSpec {
        if (nodes < 1 || nodes > MAX_NODES) {
            throw new IllegalArgumentException("nodes must be from 1 to " + MAX_NODES);
        }
        if (leader > nodes) {
            throw new IllegalArgumentException("the leader " + Nodes.name(leader) + " is not one of the nodes");
        }
        if (durationNanos <= 0 || warmupNanos < 0 || warmupNanos >= durationNanos) {
            throw new IllegalArgumentException("the duration must be above zero and longer than the warm-up");
        }
        faults = List.copyOf(faults);
    }

    /** What ends a trial before its duration is up. */
    public enum Until {
        DURATION,
        /** A node leads. No operations are sent. */
        FIRST_LEADER,
        /** The leader has been struck, and a new one has committed a client's command. */
        FAILOVER,
        /** The leader has been struck, and every running voter has heard from a new one. */
        NEW_LEADER
    }

    /** The last act of a trial. */
    public enum Ending {
        /** Stop and check. For measurements, in which a stale local read is a metric. */
        STOP,
        /**
         * Heal a set of nodes that holds every needed quorum, isolate the rest, and require progress and a read of every
         * key. For safety runs, in which any history that is not linearizable is a violation.
         */
        RECOVER
    }

    public boolean isCyclic() {
        return cycles > 0 && !faults.isEmpty();
    }

    public Membership founding() {
        return Membership.ofVoters(Nodes.upTo(nodes));
    }

    /** What each replica is given. Leases are on only if the workload reads by them, as they delay elections. */
    public Settings settings() {
        long promiseNanos = lease.isOn() ? lease.promiseNanos() : timing.electionMinNanos();
        Settings.Lease terms =
                new Settings.Lease(workload.readMode() == ReadMode.LEASE ? promiseNanos : 0, lease.maxDrift());
        return new Settings(timing, window, terms, leader, options);
    }

    public static Builder builder() {
        return new Builder();
    }

    public Builder toBuilder() {
        return new Builder()
                .nodes(nodes)
                .leader(leader)
                .durationNanos(durationNanos)
                .warmupNanos(warmupNanos)
                .until(until)
                .timing(timing)
                .window(window)
                .lease(lease)
                .options(options)
                .batching(batching)
                .snapshots(snapshots)
                .limits(limits)
                .network(network)
                .syncNanos(syncNanos)
                .messageCostNanos(messageCostNanos)
                .workload(workload)
                .faults(faults)
                .cycles(cycles)
                .ending(ending);
    }

    /** Starts from the defaults. */
    public static final class Builder {
        private int nodes = 5;
        private int leader = Nodes.NONE;
        private long durationNanos = 10_000_000_000L;
        private long warmupNanos;
        private Until until = Until.DURATION;
        private Settings.Timing timing = Settings.Timing.DEFAULT;
        private Settings.Window window = Settings.Window.DEFAULT;
        private Settings.Lease lease = Settings.Lease.OFF;
        private Options options = Options.DEFAULTS;
        private Batching batching = Batching.DEFAULT;
        private SnapshotPolicy snapshots = SnapshotPolicy.DEFAULT;
        private Limits limits = Limits.DEFAULT;
        private NetworkSpec network = NetworkSpec.DEFAULT;
        private long syncNanos = 500_000;
        private long messageCostNanos;
        private WorkloadSpec workload = WorkloadSpec.DEFAULT;
        private List<FaultStep> faults = List.of();
        private int cycles;
        private Ending ending = Ending.STOP;

        private Builder() {}

        public Builder nodes(int value) {
            nodes = value;
            return this;
        }

        public Builder leader(int value) {
            leader = value;
            return this;
        }

        public Builder durationNanos(long value) {
            durationNanos = value;
            return this;
        }

        public Builder warmupNanos(long value) {
            warmupNanos = value;
            return this;
        }

        public Builder until(Until value) {
            until = value;
            return this;
        }

        public Builder timing(Settings.Timing value) {
            timing = value;
            return this;
        }

        public Builder window(Settings.Window value) {
            window = value;
            return this;
        }

        public Builder lease(Settings.Lease value) {
            lease = value;
            return this;
        }

        public Builder options(Options value) {
            options = value;
            return this;
        }

        public Builder batching(Batching value) {
            batching = value;
            return this;
        }

        public Builder snapshots(SnapshotPolicy value) {
            snapshots = value;
            return this;
        }

        public Builder limits(Limits value) {
            limits = value;
            return this;
        }

        public Builder network(NetworkSpec value) {
            network = value;
            return this;
        }

        public Builder syncNanos(long value) {
            syncNanos = value;
            return this;
        }

        public Builder messageCostNanos(long value) {
            messageCostNanos = value;
            return this;
        }

        public Builder workload(WorkloadSpec value) {
            workload = value;
            return this;
        }

        public Builder faults(List<FaultStep> value) {
            faults = value;
            return this;
        }

        public Builder cycles(int value) {
            cycles = value;
            return this;
        }

        public Builder ending(Ending value) {
            ending = value;
            return this;
        }

        public TrialSpec build() {
            return new TrialSpec(
                    nodes,
                    leader,
                    durationNanos,
                    warmupNanos,
                    until,
                    timing,
                    window,
                    lease,
                    options,
                    batching,
                    snapshots,
                    limits,
                    network,
                    syncNanos,
                    messageCostNanos,
                    workload,
                    faults,
                    cycles,
                    ending);
        }
    }
}
