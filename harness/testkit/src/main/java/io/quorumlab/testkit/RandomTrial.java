package io.quorumlab.testkit;

import io.quorumlab.internal.search.FailureFile;
import io.quorumlab.internal.trial.TrialPlan;

/** A configuration, a fault plan for it and a seed, from {@link TrialArbitraries}. */
public final class RandomTrial {
    private final TrialPlan plan;

    RandomTrial(TrialPlan plan) {
        this.plan = plan;
    }

    /** Runs it in the simulator, and fails with its file and story unless every check passes. */
    public void assertPasses() {
        Trials.assertPasses(plan);
    }

    /** The trial as a file for {@code replay}. */
    @Override
    public String toString() {
        return new FailureFile(plan, null).text();
    }
}
