package io.quorumlab.internal.spec.file;

import io.quorumlab.api.InputException;
import io.quorumlab.internal.config.Catalog;
import io.quorumlab.internal.config.Documents;
import io.quorumlab.internal.config.Key;
import io.quorumlab.internal.config.Keys;
import io.quorumlab.internal.config.Mapping;
import io.quorumlab.internal.config.NodeKeys;
import io.quorumlab.internal.config.Place;
import io.quorumlab.internal.config.Scalar;
import io.quorumlab.internal.config.Units;
import io.quorumlab.internal.config.Value;
import io.quorumlab.internal.config.ValueFormat;
import io.quorumlab.internal.fault.Fault;
import io.quorumlab.internal.fault.FaultStep;
import io.quorumlab.internal.spec.TrialSpec;
import io.quorumlab.internal.spec.WorkloadSpec;
import io.quorumlab.spi.Options;
import io.quorumlab.spi.Protocol;
import java.util.List;
import java.util.stream.Stream;

/** Reads the description of a trial from a document, and refuses one that its protocol can't run. */
public final class SpecReader {
    private final Catalog catalog;
    private final List<String> allowedKeys;

    /**
     * Makes a reader for one format.
     *
     * @param catalog what {@code options} and {@code workload.application} may name, beside the protocol that runs and
     *     the key-value store
     * @param headerKeys further top-level keys, which the caller reads
     */
    public SpecReader(Catalog catalog, List<String> headerKeys) {
        this.catalog = catalog;
        this.allowedKeys = Stream.concat(headerKeys.stream(), Key.names(TrialKeys.ALL).stream())
                .toList();
    }

    /** Reads what {@link SpecWriter} wrote, or any other text that has no header. */
    public static TrialSpec parse(String text, Protocol<?> protocol) {
        return new SpecReader(new Catalog(List.of(protocol), List.of()), List.of())
                .read(Documents.parse(text, Place.of("trial")), protocol);
    }

    /** Refuses a document that has an unknown top-level key. */
    public void checkKeys(Mapping document) {
        document.only(allowedKeys);
    }

    /**
     * The trial that {@code document} describes for {@code protocol}.
     *
     * @throws InputException for any mistake in it
     */
    public TrialSpec read(Mapping document, Protocol<?> protocol) {
        checkKeys(document);
        ValueFormat<Options> options = new ValueFormat<>(
                value -> NodeKeys.options(value.mapping(), protocol, catalog), unwritten -> Scalar.NONE);
        TrialSpec spec = TrialKeys.declare(new Keys<>(document, TrialSpec.DEFAULT), catalog, options);
        List<Value> steps = document.get("faults", Value::items, List.of());
        checkLoad(spec, document.section("workload"));
        checkSpikes(spec, steps);
        new ProtocolFit(protocol, spec, document, steps).check();
        return spec;
    }

    private static void checkLoad(TrialSpec spec, Mapping workload) {
        if (spec.workload().valueBytes() >= spec.limits().commandBytes()) {
            throw workload.placeOf("value-size")
                    .mistake(
                            "a command with such a value is over the limit of "
                                    + Units.formatBytes(spec.limits().commandBytes()),
                            "Lower workload.value-size or raise limits.command-size.");
        }
        if (spec.workload().load() instanceof WorkloadSpec.OpenLoop load
                && load.perSecond() * ((double) spec.durationNanos() / 1e9) > TrialSize.MAX_OPERATIONS) {
            throw workload.placeOf("rate")
                    .mistake(
                            "a trial would have more than the limit of " + TrialSize.MAX_OPERATIONS + " operations",
                            "Lower the rate or the duration.");
        }
    }

    /** The limits on load hold during spikes too. */
    private static void checkSpikes(TrialSpec spec, List<Value> steps) {
        double seconds = (double) spec.durationNanos() / 1e9;
        double secondsOfLoad = seconds;
        for (int i = 0; i < steps.size(); i++) {
            FaultStep step = spec.faults().get(i);
            if (!(step.fault() instanceof Fault.Spike spike)) {
                continue;
            }
            double lasts = step.forNanos() == 0 ? seconds : (double) step.forNanos() / 1e9 * Math.max(1, spec.cycles());
            secondsOfLoad += (spike.factor() - 1) * Math.min(lasts, seconds);
            WorkloadSpec.Load load = spec.workload().load();
            if (load instanceof WorkloadSpec.OpenLoop open
                    && open.perSecond() * secondsOfLoad > TrialSize.MAX_OPERATIONS) {
                throw steps.get(i)
                        .mistake(
                                "with this spike, a trial would have more than the limit of " + TrialSize.MAX_OPERATIONS
                                        + " operations",
                                "Lower or shorten it.");
            }
            if (load instanceof WorkloadSpec.ClosedLoop closed
                    && closed.outstanding() * spike.factor() > WorkloadKeys.MAX_OUTSTANDING) {
                throw steps.get(i)
                        .mistake(
                                "this spike would keep more than the limit of " + WorkloadKeys.MAX_OUTSTANDING
                                        + " operations outstanding",
                                "Lower it, or workload.outstanding.");
            }
        }
    }
}
