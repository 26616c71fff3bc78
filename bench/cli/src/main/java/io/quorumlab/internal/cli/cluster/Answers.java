package io.quorumlab.internal.cli.cluster;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.quorumlab.api.Nodes;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The shapes in which the commands for real clusters answer: JSON, or columns. */
final class Answers {
    private Answers() {}

    static ObjectNode object() {
        return JsonNodeFactory.instance.objectNode();
    }

    static ArrayNode names(long nodes) {
        ArrayNode names = JsonNodeFactory.instance.arrayNode();
        Nodes.forEach(nodes, node -> names.add(Nodes.name(node)));
        return names;
    }

    /** Lines up the cells. A row may be short, and its last cell may overhang. */
    static String columns(List<List<String>> rows) {
        int[] widths = new int[rows.stream().mapToInt(List::size).max().orElse(0)];
        for (List<String> row : rows) {
            Arrays.setAll(
                    widths,
                    at -> Math.max(widths[at], at < row.size() - 1 ? row.get(at).length() : 0));
        }
        return rows.stream().map(row -> line(row, widths)).collect(Collectors.joining("\n"));
    }

    private static String line(List<String> row, int[] widths) {
        return IntStream.range(0, row.size())
                .mapToObj(at -> row.get(at)
                        + " ".repeat(Math.max(0, widths[at] - row.get(at).length())))
                .collect(Collectors.joining("  "))
                .stripTrailing();
    }

    static String quarantined(String evidence) {
        return "the node is quarantined, as its folder has lost data: " + evidence;
    }
}
