package io.quorumlab.internal.report;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.quorumlab.internal.stats.Row;
import io.quorumlab.internal.stats.RowKey;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Short names for the points of a sweep. They leave out what all points share, so that a sweep of {@code faults} over
 * {@code {at: 1s, crash: leader}} and {@code {at: 1s, kill: leader}} has the points {@code crash: leader} and
 * {@code kill: leader}.
 */
public final class PointNames {
    /** The axis whose values are names already. */
    public static final String CASE = "case";

    private final Map<String, Set<JsonNode>> values = new LinkedHashMap<>();

    PointNames(List<Row> rows) {
        rows.forEach(row -> row.point()
                .forEach((key, value) ->
                        values.computeIfAbsent(key, unused -> new HashSet<>()).add(value)));
        // Each runtime is a study of its own, whose title names it.
        values.remove("runtime");
    }

    public String of(Row row) {
        return settings(row).entrySet().stream()
                .map(entry -> row.point().get(entry.getKey()) instanceof ObjectNode
                                || entry.getKey().equals(CASE)
                        ? entry.getValue()
                        : entry.getKey() + "=" + entry.getValue())
                .collect(Collectors.joining(", "));
    }

    /** The row's value of each swept key. */
    Map<String, String> settings(Row row) {
        Map<String, String> settings = new LinkedHashMap<>();
        values.forEach((key, all) -> {
            JsonNode value = row.point().get(key);
            if (value != null) {
                settings.put(key, shortened(value, all));
            }
        });
        return settings;
    }

    private static String shortened(JsonNode value, Set<JsonNode> all) {
        String own = value.propertyStream()
                .filter(field ->
                        !all.stream().allMatch(other -> field.getValue().equals(other.get(field.getKey()))))
                .map(field -> field.getKey() + ": " + RowKey.text(field.getValue()))
                .collect(Collectors.joining(", "));
        return own.isEmpty() ? RowKey.text(value) : own;
    }
}
