package io.quorumlab.spi;

import org.jspecify.annotations.Nullable;

/**
 * Something that trials measure. Its values are pooled over the trials of one protocol, and reports, {@code diff} and
 * {@code trials.csv} all follow from this declaration. See {@link Protocol#metrics} and {@link Application#metrics}.
 *
 * @param key the name in files: lower-case letters, digits and underscores, such as {@code commit_ms}
 * @param title the name in a sentence, such as {@code commit latency}
 * @param unit any short word; {@code ms} gets percentiles compared, and {@code share}, from 0 to 1, is shown in percent
 * @param meaning a sentence that says exactly what one value is
 */
public record Metric(String key, String title, String unit, Better better, String meaning) {
    /** Values run from 0 to this. */
    public static final double MAX_VALUE = 1e12;

    /** Which values win a comparison. */
    public enum Better {
        LOWER,
        HIGHER
    }

    public Metric {
        // trials.csv uses the two suffixes for each metric's counts.
        if (!key.matches("[a-z][a-z0-9_]*") || key.endsWith("_n") || key.endsWith("_censored")) {
            throw new IllegalArgumentException(
                    "the key '" + key + "' of a metric must be lower-case letters, digits and"
                            + " underscores, begin with a letter, and not end in _n or _censored");
        }
    }

    public boolean isHigherBetter() {
        return better == Better.HIGHER;
    }

    /** Ignores the wording, so that results can still be compared after a title or meaning has been edited. */
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Metric that && key.equals(that.key) && unit.equals(that.unit) && better == that.better;
    }

    @Override
    public int hashCode() {
        return key.hashCode();
    }
}
