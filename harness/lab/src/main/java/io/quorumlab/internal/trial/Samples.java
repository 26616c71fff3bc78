package io.quorumlab.internal.trial;

import io.quorumlab.spi.Metric;
import java.util.Arrays;

/** One trial's values of one {@link Metric}, in its unit and in the order they were taken. */
public final class Samples {
    private double[] values = new double[4];
    private int count;
    private long censored;

    public void add(double value) {
        if (count == values.length) {
            values = Arrays.copyOf(values, count * 2);
        }
        values[count++] = value;
    }

    /** Counts measurements that began and never finished. */
    public void censor(long unfinished) {
        censored += unfinished;
    }

    public long censored() {
        return censored;
    }

    public double[] values() {
        return Arrays.copyOf(values, count);
    }
}
