package io.quorumlab.internal.check;

import io.quorumlab.spi.Invariant;
import java.util.Arrays;
import java.util.stream.Collectors;

/**
 * A failed check.
 *
 * @param rule which one, such as {@code agreement}; failures are grouped and shrunk by it
 * @param atNanos when, on the trial's clock
 */
public record Violation(String rule, long atNanos, String evidence) {
    /** The rule that {@code cause} reports; any other exception is a finding of its own. */
    public static Violation of(Throwable cause, long atNanos) {
        if (cause instanceof Invariant.Broken broken) {
            return new Violation(broken.rule(), atNanos, String.valueOf(broken.getMessage()));
        }
        String where = Arrays.stream(cause.getStackTrace())
                .filter(frame -> !frame.getClassName().startsWith("java."))
                .limit(3)
                .map(frame -> "\n  at " + frame)
                .collect(Collectors.joining());
        return new Violation("exception", atNanos, cause + where);
    }
}
