package io.quorumlab.internal.spec.file;

import io.quorumlab.internal.config.Names;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The keys that name faults. */
enum FaultKind {
    CRASH(true),
    KILL(true),
    RESTART(false),
    PAUSE(true),
    RESUME(false),
    ISOLATE(true),
    PARTITION(true),
    CUT(true),
    CUT_ONE_WAY(true),
    FLAP(true, "period"),
    HEAL(false),
    RESET(false, "one-end"),
    UNRELIABLE(true),
    SLOW_DISK(true, "by"),
    CLOCK_RATE(true, "rate"),
    SPIKE(true),
    TRANSFER(false),
    ADD(false),
    ADD_LEARNER(false),
    REMOVE(false),
    REPLACE(false, "with");

    private final boolean undoable;
    private final @Nullable String parameter;

    FaultKind(boolean undoable) {
        this(undoable, null);
    }

    FaultKind(boolean undoable, @Nullable String parameter) {
        this.undoable = undoable;
        this.parameter = parameter;
    }

    String key() {
        return Names.of(this);
    }

    /** Whether a step may say how long it lasts. */
    boolean isUndoable() {
        return undoable;
    }

    /** The further key that its step takes. */
    Optional<String> parameter() {
        return Optional.ofNullable(parameter);
    }

    /** Several of these may share a step, and make one change. */
    boolean changesMembership() {
        return this == ADD || this == ADD_LEARNER || this == REMOVE || this == REPLACE;
    }
}
