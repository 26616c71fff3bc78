package io.quorumlab.internal.spec.file;

import io.quorumlab.internal.config.Mapping;
import io.quorumlab.internal.config.Place;
import io.quorumlab.internal.fault.Fault;
import io.quorumlab.internal.fault.FaultStep;
import io.quorumlab.internal.kv.KvApplication;
import io.quorumlab.internal.spec.TrialSpec;
import io.quorumlab.internal.spec.WorkloadSpec;
import io.quorumlab.spi.Workload;

/** Refuses a trial whose keys are each within their limits, but which together would never end or would fill the heap. */
public final class TrialSize {
    static final long MAX_OPERATIONS = 20_000_000;

    private static final long MAX_PERIODS = 5_000_000;
    private static final long MAX_HEARTBEATS_IN_FLIGHT = 2_000;

    /** A trial keeps this many operations for its checks, each at no less than this size besides its value. */
    private static final long KEPT_OPERATIONS = 2_000_000;

    private static final long OPERATION_BYTES = 200;

    /** Past this rate, operations pile up in the clients, and all of them are in memory. */
    private static final double SERVED_PER_SECOND = 2_000_000;

    private final TrialSpec spec;
    private final Mapping document;

    /** The time for which the trial is sure to run. */
    private final long nanos;

    private TrialSize(TrialSpec spec, Mapping document) {
        this.spec = spec;
        this.document = document;
        this.nanos = spec.until() == TrialSpec.Until.DURATION && !spec.isCyclic()
                ? spec.durationNanos()
                : Math.min(spec.durationNanos(), spec.timing().electionMinNanos());
    }

    /** Blames the keys of {@code document}. A closed loop's pace is known only if the trial {@code isSimulated}. */
    public static void check(TrialSpec spec, Mapping document, boolean isSimulated) {
        TrialSize size = new TrialSize(spec, document);
        size.checkHeartbeats();
        spec.faults().forEach(size::checkFlap);
        if (spec.until() != TrialSpec.Until.FIRST_LEADER) {
            size.checkLoad(isSimulated);
        }
    }

    private void checkHeartbeats() {
        long heartbeat = spec.timing().heartbeatNanos();
        Place place = document.section("timing").placeOf("heartbeat");
        if (nanos / heartbeat > MAX_PERIODS) {
            throw place.mistake(
                    "a trial would have more than the limit of " + MAX_PERIODS + " heartbeats",
                    "Lengthen timing.heartbeat, or shorten the duration.");
        }
        if (spec.network().delays().maxNanos() / heartbeat > MAX_HEARTBEATS_IN_FLIGHT) {
            throw place.mistake(
                    "a link would carry more than the limit of " + MAX_HEARTBEATS_IN_FLIGHT + " heartbeats at once",
                    "Lengthen timing.heartbeat, or shorten the network's delay.");
        }
    }

    private void checkFlap(FaultStep step) {
        long lasts = step.forNanos() > 0 ? Math.min(step.forNanos(), nanos) : nanos;
        if (step.fault() instanceof Fault.Flap flap && lasts / flap.periodNanos() > MAX_PERIODS) {
            throw document.placeOf("faults")
                    .mistake(
                            "a link would flap more than the limit of " + MAX_PERIODS + " times", "Lengthen 'period'.");
        }
    }

    private void checkLoad(boolean isSimulated) {
        WorkloadSpec workload = spec.workload();
        double kept = workload.application().equals(KvApplication.NAME) ? KEPT_OPERATIONS : 0;
        if (workload.load() instanceof WorkloadSpec.OpenLoop open) {
            double operations = open.perSecond() * (double) nanos / 1e9;
            checkHeap(open.perSecond() > SERVED_PER_SECOND ? operations : Math.min(operations, kept), "rate");
        } else if (workload.load() instanceof WorkloadSpec.ClosedLoop closed) {
            checkHeap(closed.outstanding(), "outstanding");
            // An operation takes no more than two round trips and two syncs, unless it queues or meets a fault.
            long slowest = 4 * spec.network().delays().maxNanos() + 2 * spec.syncNanos();
            boolean isUnhindered = spec.messageCostNanos() == 0
                    && spec.network().bitsPerSecond() == 0
                    && spec.network().loss() == 0
                    && spec.faults().isEmpty();
            if (isSimulated && isUnhindered && nanos / Math.max(1, slowest) > MAX_OPERATIONS) {
                throw document.section("workload")
                        .placeOf("outstanding")
                        .mistake(
                                "a trial would have more than the limit of " + MAX_OPERATIONS + " operations",
                                "Shorten the duration, or give the network or the disk more time.");
            }
        }
    }

    private void checkHeap(double operations, String key) {
        Workload.Mix mix = spec.workload().mix();
        double withValues = Math.max(0, 1 - mix.reads() - mix.deletes());
        long needed = (long)
                (operations * (OPERATION_BYTES + withValues * spec.workload().valueBytes()));
        long heap = Runtime.getRuntime().maxMemory();
        if (needed > heap) {
            throw document.section("workload")
                    .placeOf(key, "value-size")
                    .mistake(
                            "a trial's operations would take at least " + (needed >> 20)
                                    + " MiB, and the heap's limit is " + (heap >> 20) + " MiB",
                            "Lower workload." + key + ", workload.value-size or the duration, or raise the heap with"
                                    + " JAVA_OPTS=-Xmx" + (2 * (needed >> 30) + 2) + "g.");
        }
    }
}
