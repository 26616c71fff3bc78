package io.quorumlab.internal.fault;

import io.quorumlab.internal.config.Units;
import io.quorumlab.internal.config.ValueFormat;
import java.util.function.DoubleFunction;

/**
 * The fault that sets a condition. Files, the help, timelines, the stall meter and the hunt know it from this alone.
 *
 * @param parameter the key that gives the value, with an example, as in {@code by: 50ms}
 * @param action for timelines: what setting this value does, up to the names of the nodes or links
 * @param isDelay whether the value is a time in nanoseconds that a commit may have to wait
 */
public record ConditionFault(
        String key,
        String parameter,
        String meaning,
        ValueFormat<Double> format,
        DoubleFunction<String> action,
        boolean isDelay) {
    /** A fault that makes each {@code step} of some {@code part} take longer, such as each sync of the disk. */
    static ConditionFault delay(String key, String step, String part) {
        return new ConditionFault(
                key,
                "by: 50ms",
                "Each " + step + " takes this much longer. 0ms restores the " + part + ".",
                ValueFormat.text(value -> (double) Units.nanos(value), nanos -> Units.formatNanos(nanos.longValue())),
                nanos -> nanos == 0
                        ? "restore the " + part + " of"
                        : "add " + nanos / 1e6 + " ms to each " + step + " of",
                true);
    }
}
