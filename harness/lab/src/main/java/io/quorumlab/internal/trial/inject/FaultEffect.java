package io.quorumlab.internal.trial.inject;

import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A fault with its targets found.
 *
 * @param what for timelines and traces
 * @param undo null for a fault that can't be undone
 */
record FaultEffect(String what, Runnable apply, @Nullable Supplier<Optional<FaultEffect>> undo) {
    static FaultEffect lasting(String what, Runnable begin, Runnable end) {
        return new FaultEffect(what, begin, () -> Optional.of(new FaultEffect("end " + what, end, null)));
    }
}
