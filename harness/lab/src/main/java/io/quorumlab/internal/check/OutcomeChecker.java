package io.quorumlab.internal.check;

import io.quorumlab.api.Bytes;
import io.quorumlab.api.Outcome;
import io.quorumlab.spi.Invariant;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;

/** Checks what clients are told against what is applied. Equal commands can't be told apart, so they are counted. */
public final class OutcomeChecker {
    private final Map<Bytes, Counts> open = new HashMap<>();

    private static final class Counts {
        int submitted;
        int applied;
        int acknowledged;
    }

    public void submitted(Bytes command) {
        open.computeIfAbsent(command, key -> new Counts()).submitted++;
    }

    /** The first replica has applied a command. */
    public void applied(long index, Bytes command) {
        Counts counts = open.get(command);
        if (counts == null || ++counts.applied > counts.submitted) {
            throw new Invariant.Broken(
                    "exactly-once",
                    "a command at index " + index + " was applied more often than clients submitted it");
        }
    }

    public void ended(Bytes command, Outcome outcome) {
        Counts counts = Objects.requireNonNull(open.get(command));
        if (outcome instanceof Outcome.Done && ++counts.acknowledged > counts.applied) {
            throw new Invariant.Broken(
                    "acknowledged-write-lost", "a write was acknowledged that no replica had applied");
        }
        if (outcome instanceof Outcome.NotDone && --counts.submitted < counts.applied) {
            throw new Invariant.Broken(
                    "not-done", "a write took effect although its client was told that it never would");
        }
        if (counts.acknowledged == counts.submitted) {
            open.remove(command);
        }
    }
}
