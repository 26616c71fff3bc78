package io.quorumlab.internal.search;

import io.quorumlab.internal.check.Violation;
import io.quorumlab.internal.sim.Simulator;
import io.quorumlab.internal.trial.TrialPlan;

/** A trial, and the violation that it ends in whenever it is run. */
public record FailedTrial(Simulator simulator, TrialPlan plan, Violation violation) {
    /** The number of steps in its fault plan. */
    public int faults() {
        return plan.spec().faults().size();
    }
}
