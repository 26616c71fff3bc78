package io.quorumlab.internal.search;

import io.quorumlab.internal.kv.KvApplication;
import io.quorumlab.internal.sim.Simulator;
import io.quorumlab.internal.spec.TrialSpec;
import io.quorumlab.spi.Application;
import io.quorumlab.spi.Capability;
import io.quorumlab.spi.Protocol;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.OptionalDouble;
import java.util.function.UnaryOperator;

/**
 * What a hunt draws its trials from.
 *
 * @param pins sets whatever must be the same in every trial; applied to each drawn configuration before its faults are
 *     drawn, and if it gives any faults, those are the plan
 * @param clockDrift how far clock rates stray from true time, whatever the lease allows; without it they keep within
 *     the lease's bound. With it, trials read by lease.
 */
@RecordBuilder
public record SearchSpace(
        Protocol<?> protocol,
        Application application,
        Simulator simulator,
        UnaryOperator<TrialSpec> pins,
        OptionalDouble clockDrift)
        implements SearchSpaceBuilder.With {
    public SearchSpace {
        if (clockDrift.isPresent() && !(clockDrift.getAsDouble() >= 0 && clockDrift.getAsDouble() < 1)) {
            throw new IllegalArgumentException("the clock drift must be at least 0% and below 100%");
        }
    }

    /** Everything under which {@code protocol} claims to be safe, with the key-value store. */
    public static SearchSpace of(Protocol<?> protocol) {
        return new SearchSpace(
                protocol, new KvApplication(), new Simulator(), UnaryOperator.identity(), OptionalDouble.empty());
    }

    /** This space with more pins, applied after those that it has. */
    public SearchSpace pinning(UnaryOperator<TrialSpec> more) {
        return withPins(spec -> more.apply(pins.apply(spec)));
    }

    boolean has(Capability capability) {
        return protocol.capabilities().contains(capability);
    }
}
