package io.quorumlab.internal.spec.file;

import io.quorumlab.api.Batching;
import io.quorumlab.api.Limits;
import io.quorumlab.api.Nodes;
import io.quorumlab.api.SnapshotPolicy;
import io.quorumlab.internal.config.Documents;
import io.quorumlab.internal.config.Mapping;
import io.quorumlab.internal.config.Names;
import io.quorumlab.internal.config.OptionFormat;
import io.quorumlab.internal.config.Sequence;
import io.quorumlab.internal.config.Units;
import io.quorumlab.internal.config.Value;
import io.quorumlab.internal.fault.FaultStep;
import io.quorumlab.internal.spec.TrialSpec;
import io.quorumlab.spi.Protocol;
import io.quorumlab.spi.Settings;

/**
 * Writes the description of a trial so that {@link SpecReader} gives it back exactly. Regions come back in the reader's
 * own order, which changes no delay.
 */
public final class SpecWriter {
    private SpecWriter() {}

    /** YAML with only what differs from the defaults. */
    public static String write(TrialSpec spec, Protocol<?> protocol) {
        return Documents.write(changes(spec, protocol));
    }

    /** Only what differs from the defaults. A header goes before it by {@link Mapping#withAll}. */
    public static Mapping changes(TrialSpec spec, Protocol<?> protocol) {
        return difference(
                everything(spec, protocol), everything(TrialSpec.builder().build(), protocol));
    }

    /** Every key, so that the text keeps its meaning if a default changes. */
    public static Mapping everything(TrialSpec spec, Protocol<?> protocol) {
        Settings.Timing timing = spec.timing();
        return Mapping.EMPTY
                .with("nodes", spec.nodes())
                .with("leader", Nodes.name(spec.leader()))
                .with("duration", Units.formatNanos(spec.durationNanos()))
                .with("warmup", Units.formatNanos(spec.warmupNanos()))
                .with("until", Names.of(spec.until()))
                .with("cycles", spec.cycles())
                .with("ending", Names.of(spec.ending()))
                .with(
                        "timing",
                        Mapping.EMPTY
                                .with(
                                        "election",
                                        Units.formatRange(timing.electionMinNanos(), timing.electionMaxNanos()))
                                .with("heartbeat", Units.formatNanos(timing.heartbeatNanos())))
                .with("network", NetworkFormat.write(spec.network()))
                .with("disk", Mapping.EMPTY.with("sync", Units.formatNanos(spec.syncNanos())))
                .with("cpu", Mapping.EMPTY.with("per-message", Units.formatNanos(spec.messageCostNanos())))
                .with("batch", batching(spec.batching()))
                .with("window", window(spec.window()))
                .with("snapshot", snapshots(spec.snapshots()))
                .with("lease", lease(spec.lease()))
                .with("limits", limits(spec.limits()))
                .with("workload", WorkloadFormat.write(spec.workload()))
                .with("options", Mapping.EMPTY.with(protocol.name(), OptionFormat.write(spec.options(), protocol)))
                .with(
                        "faults",
                        Sequence.of(
                                spec.faults().stream().map(FaultWriter::write).toList()));
    }

    /** One step on one line, as in {@code {at: 3s, crash: leader}}. */
    public static String describe(FaultStep step) {
        return Documents.inline(FaultWriter.write(step));
    }

    private static Mapping batching(Batching batching) {
        return Mapping.EMPTY.with("commands", batching.commands()).with("bytes", Units.formatBytes(batching.bytes()));
    }

    private static Mapping window(Settings.Window window) {
        return Mapping.EMPTY
                .with("entries", window.entries())
                .with("bytes", Units.formatBytes(window.bytes()))
                .with("message-entries", window.messageEntries())
                .with("message-bytes", Units.formatBytes(window.messageBytes()));
    }

    private static Mapping snapshots(SnapshotPolicy policy) {
        return Mapping.EMPTY
                .with("every", policy.everyEntries())
                .with("bytes", Units.formatBytes(policy.everyBytes()))
                .with("chunk", Units.formatBytes(policy.chunkBytes()));
    }

    private static Mapping lease(Settings.Lease lease) {
        return Mapping.EMPTY
                .with("length", Units.formatNanos(lease.promiseNanos()))
                .with("max-drift", Units.formatShare(lease.maxDrift()));
    }

    private static Mapping limits(Limits limits) {
        Mapping section = Mapping.EMPTY
                .with("command-size", Units.formatBytes(limits.commandBytes()))
                .with("waiting-requests", limits.waitingRequests())
                .with("waiting-bytes", Units.formatBytes(limits.waitingBytes()))
                .with("sessions", limits.sessions())
                .with("segment-size", Units.formatBytes(limits.segmentBytes()));
        return limits.quotaBytes() == Limits.AUTOMATIC
                ? section
                : section.with("quota", Units.formatBytes(limits.quotaBytes()));
    }

    private static Mapping difference(Mapping actual, Mapping usual) {
        Mapping changed = Mapping.EMPTY;
        for (Mapping.Field field : actual.fields()) {
            String key = field.key().text();
            Value standard = usual.find(key).orElse(null);
            if (!field.value().equals(standard)) {
                changed = changed.with(
                        key,
                        field.value() instanceof Mapping section && standard instanceof Mapping base
                                ? difference(section, base)
                                : field.value());
            }
        }
        return changed;
    }
}
