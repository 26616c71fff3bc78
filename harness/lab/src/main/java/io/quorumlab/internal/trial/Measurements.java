package io.quorumlab.internal.trial;

import java.util.EnumMap;
import java.util.SortedMap;
import java.util.TreeMap;

/** The samples of one trial. A metric appears only once something has been measured or censored for it. */
public final class Measurements {
    private final EnumMap<Metric, Samples> samples = new EnumMap<>(Metric.class);

    private boolean isClosed;

    /** Ignores whatever comes later, as it may while real nodes are being stopped. */
    public void close() {
        isClosed = true;
    }

    public void add(Metric metric, double value) {
        if (!isClosed) {
            of(metric).add(value);
        }
    }

    public void addNanos(Metric metric, long nanos) {
        add(metric, TrialClock.millis(nanos));
    }

    public void censor(Metric metric, long unfinished) {
        if (unfinished > 0 && !isClosed) {
            of(metric).censor(unfinished);
        }
    }

    public SortedMap<Metric, Samples> all() {
        return new TreeMap<>(samples);
    }

    private Samples of(Metric metric) {
        return samples.computeIfAbsent(metric, key -> new Samples());
    }
}
