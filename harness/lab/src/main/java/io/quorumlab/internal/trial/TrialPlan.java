package io.quorumlab.internal.trial;

import io.quorumlab.internal.kv.KvApplication;
import io.quorumlab.internal.spec.TrialSpec;
import io.quorumlab.spi.Application;
import io.quorumlab.spi.Protocol;

/**
 * Everything that decides a trial. Under one seed all protocols meet the same faults and arrivals.
 *
 * @param traced whether to keep every event; tracing doesn't change what happens
 */
public record TrialPlan(Protocol<?> protocol, Application application, TrialSpec spec, long seed, boolean traced) {
    /** An untraced trial of the key-value store. */
    public static TrialPlan of(Protocol<?> protocol, TrialSpec spec, long seed) {
        return new TrialPlan(protocol, new KvApplication(), spec, seed, false);
    }

    public TrialPlan withTrace() {
        return new TrialPlan(protocol, application, spec, seed, true);
    }
}
