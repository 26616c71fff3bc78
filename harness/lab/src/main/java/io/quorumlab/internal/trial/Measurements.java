package io.quorumlab.internal.trial;

import io.quorumlab.spi.Metric;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The samples of one trial. */
public final class Measurements {
    private final List<Metric> declared;
    private final Map<String, Samples> byKey = new HashMap<>();
    private boolean isClosed;

    public Measurements(TrialPlan plan) {
        declared = Stream.concat(Metrics.BUILT_IN.stream(), plan.addedMetrics().stream())
                .toList();
    }

    /** Ignores whatever comes later, as it may while real nodes are being stopped. */
    public void close() {
        isClosed = true;
    }

    public void add(Metric metric, double value) {
        add(metric.key(), value);
    }

    public void add(String key, double value) {
        if (!(value >= 0 && value <= Metric.MAX_VALUE)) {
            throw new IllegalArgumentException(
                    "the metric " + key + " got " + value + ", but values run from 0 to " + Metric.MAX_VALUE);
        }
        if (!isClosed) {
            samples(key).add(value);
        }
    }

    public void addNanos(Metric metric, long nanos) {
        add(metric, TrialClock.millis(nanos));
    }

    public void censor(Metric metric, long unfinished) {
        if (unfinished > 0 && !isClosed) {
            samples(metric.key()).censor(unfinished);
        }
    }

    /** The metrics for which something has been measured or censored, in the order of their declarations. */
    public Map<Metric, Samples> all() {
        Map<Metric, Samples> all = new LinkedHashMap<>();
        declared.forEach(metric -> all.compute(metric, (same, none) -> byKey.get(metric.key())));
        return all;
    }

    private Samples samples(String key) {
        Samples samples = byKey.get(key);
        if (samples == null) {
            if (declared.stream().noneMatch(metric -> metric.key().equals(key))) {
                throw new IllegalArgumentException("the metric " + key + " is measured, but metrics() doesn't list it");
            }
            samples = new Samples();
            byKey.put(key, samples);
        }
        return samples;
    }
}
