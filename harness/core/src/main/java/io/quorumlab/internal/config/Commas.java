package io.quorumlab.internal.config;

import io.quorumlab.api.InputException;
import java.util.ArrayList;
import java.util.List;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;

/** Refuses a comma that was typed inside a number, where YAML takes it to end the value: {@code [1,500, 2,200]}. */
final class Commas {
    private Commas() {}

    /** {@code [100,200,300]} is a plain list. It takes a leading zero, or spaces after other commas, to raise a doubt. */
    static void check(SequenceNode list, Place place) {
        List<Node> items = list.getValue();
        List<Integer> splits = new ArrayList<>();
        boolean hasSpaces = false;
        for (int at = 1; at < items.size(); at++) {
            hasSpaces |= !touch(items.get(at - 1), items.get(at));
            if (splitsDigits(items.get(at - 1), items.get(at))) {
                splits.add(at);
            }
        }
        for (int at : splits) {
            String after = text(items.get(at));
            boolean isThousands = after.matches("\\d{3}(\\D.*)?");
            // One missing space, as in [3,5, 7], is a slip. In [0,9, 1,2] it is a decimal mark.
            if (after.matches("0\\d.*") || (hasSpaces && (isThousands || splits.size() > 1))) {
                throw ambiguous(items.get(at - 1), items.get(at), place);
            }
        }
    }

    /** In {@code {rate: 1,500}}, what follows the comma would be a key without a value. */
    static void check(MappingNode mapping, Place place) {
        List<NodeTuple> fields = mapping.getValue();
        for (int at = 1; at < fields.size(); at++) {
            Node value = fields.get(at - 1).getValueNode();
            Node key = fields.get(at).getKeyNode();
            if (splitsDigits(value, key)
                    && fields.get(at).getValueNode() instanceof ScalarNode rest
                    && rest.getValue().isEmpty()) {
                throw ambiguous(value, key, place);
            }
        }
    }

    private static boolean splitsDigits(Node before, Node after) {
        return touch(before, after)
                && text(before).matches("[-+]?\\d+")
                && text(after).matches("\\d.*");
    }

    private static boolean touch(Node before, Node after) {
        return before.getEndMark().getIndex() + 1 == after.getStartMark().getIndex();
    }

    /** Empty unless it is a scalar without quotes. */
    private static String text(Node node) {
        return node instanceof ScalarNode scalar && scalar.isPlain() ? scalar.getValue() : "";
    }

    private static InputException ambiguous(Node before, Node after, Place place) {
        return place.mistake(
                "the comma in '" + text(before) + "," + text(after) + "' is ambiguous",
                "Use a decimal point, nothing between thousands, and a space after each comma of a list.");
    }
}
