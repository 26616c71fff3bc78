package io.quorumlab.internal.search;

import io.quorumlab.internal.check.Violation;
import io.quorumlab.internal.trial.TrialResult;
import java.util.SortedMap;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** Where the trials of a {@link Hunt} run. */
public interface HuntTrials {
    /** How many can run at a time just now. At least one. */
    int threads();

    /** Starts the trial that {@link TrialGenerator#draw} gives for this seed. */
    Future<Outcome> start(long seed);

    /** What a hunt keeps of a trial. The plan is not part of it, since its seed gives it again. */
    record Outcome(
            @Nullable Violation violation,
            @Nullable String undecided,
            long elapsedNanos,
            SortedMap<String, Long> marks) {
        public static Outcome of(TrialResult result) {
            return new Outcome(result.violation(), result.undecided(), result.elapsedNanos(), result.marks());
        }
    }
}
