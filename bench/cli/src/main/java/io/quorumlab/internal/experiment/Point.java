package io.quorumlab.internal.experiment;

import io.quorumlab.internal.config.Setting;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * One point of a sweep.
 *
 * @param swept what the results call it: each axis, in order, with its value here
 * @param settings what it changes in the experiment
 */
record Point(Map<String, Object> swept, List<Setting> settings) {
    /** The only point of an experiment without a sweep. */
    static final Point UNCHANGED = new Point(Map.of(), List.of());

    static Point on(String axis, Object value, List<Setting> settings) {
        return new Point(Map.of(axis, value), settings);
    }

    Point and(Point other) {
        Map<String, Object> axes = new LinkedHashMap<>(swept);
        axes.putAll(other.swept);
        List<Setting> both = new ArrayList<>(settings);
        both.addAll(other.settings);
        return new Point(axes, both);
    }
}
