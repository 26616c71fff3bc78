package io.quorumlab.internal.report;

import com.fasterxml.jackson.databind.JsonNode;
import io.quorumlab.internal.config.Names;
import io.quorumlab.internal.report.Table.Cell;
import io.quorumlab.internal.report.Table.Column;
import io.quorumlab.internal.stats.RowKey;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** What a study held equal. Its saved settings show the first point's value of a swept key, which was not. */
final class SettingsTable {
    private SettingsTable() {}

    static Table of(Study study) {
        JsonNode settings = study.experiment().settings();
        List<String> swept = settings.path("sweep")
                .propertyStream()
                .flatMap(axis -> Names.same(axis.getKey(), PointNames.CASE)
                        ? axis.getValue().valueStream().flatMap(JsonNode::propertyStream)
                        : Stream.of(axis))
                .map(Map.Entry::getKey)
                .toList();
        List<List<Cell>> lines = new ArrayList<>();
        flattened(settings).forEach((key, value) -> {
            if (swept.stream().noneMatch(section -> isWithin(key, section))) {
                boolean partlySwept = swept.stream().anyMatch(part -> isWithin(part, key));
                lines.add(List.of(Cell.text(key + (partlySwept ? " (at the first point)" : "")), Cell.text(value)));
            }
        });
        return new Table(
                "Settings of " + study.experiment().name(),
                "The same for every protocol, but for its own options and what its entry under protocols changes.",
                List.of(Column.text("key"), Column.text("value")),
                lines);
    }

    /** Settings by the dotted keys that {@code --set} takes. */
    static Map<String, String> flattened(JsonNode settings) {
        Map<String, String> flat = new LinkedHashMap<>();
        for (Map.Entry<String, JsonNode> entry : settings.properties()) {
            if (entry.getValue().isObject()) {
                flattened(entry.getValue()).forEach((key, value) -> flat.put(entry.getKey() + "." + key, value));
            } else {
                flat.put(entry.getKey(), RowKey.text(entry.getValue()));
            }
        }
        return flat;
    }

    private static boolean isWithin(String key, String section) {
        List<String> path = steps(key);
        int depth = Math.min(path.size(), steps(section).size());
        return Names.same(String.join(".", path.subList(0, depth)), section);
    }

    private static List<String> steps(String dottedKey) {
        return List.of(dottedKey.split("[.\\[]", -1));
    }
}
