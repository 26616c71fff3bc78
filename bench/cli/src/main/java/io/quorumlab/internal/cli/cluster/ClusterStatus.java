package io.quorumlab.internal.cli.cluster;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.quorumlab.api.NodeStatus;
import io.quorumlab.api.Nodes;
import io.quorumlab.vertx.ClusterFile;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What each node of a cluster file says of itself. */
record ClusterStatus(List<Answer> answers) {
    /** A status, or the reason why the node gave none. */
    record Answer(ClusterFile.Node node, @Nullable NodeStatus status, String problem) {}

    /** Of the nodes that claim to lead, the one with the highest epoch. */
    Optional<NodeStatus> leader() {
        return answers.stream()
                .map(Answer::status)
                .filter(Objects::nonNull)
                .filter(status -> status.leader() == status.node())
                .max(Comparator.comparingLong(NodeStatus::epoch));
    }

    ObjectNode asJson() {
        ObjectNode object = Answers.object()
                .put("leader", leader().map(status -> Nodes.name(status.node())).orElse(null));
        ArrayNode nodes = object.putArray("nodes");
        for (Answer answer : answers) {
            NodeStatus status = answer.status();
            ObjectNode node = nodes.addObject()
                    .put("node", Nodes.name(answer.node().id()))
                    .put("address", answer.node().address().toString())
                    .put("reachable", status != null);
            if (status == null) {
                node.put("problem", answer.problem());
            } else {
                node.put("role", status.role())
                        .put("leader", status.leader() == Nodes.NONE ? null : Nodes.name(status.leader()))
                        .put("epoch", status.epoch())
                        .put("commit_index", status.commitIndex())
                        .put("applied_index", status.appliedIndex())
                        .put("last_index", status.lastIndex());
                if (status.quarantine() != null) {
                    node.put("problem", Answers.quarantined(status.quarantine()));
                }
            }
        }
        return object;
    }

    String asText() {
        List<List<String>> rows = new ArrayList<>();
        rows.add(List.of("node", "address", "role", "leader", "epoch", "committed", "applied", "last"));
        StringBuilder problems = new StringBuilder();
        for (Answer answer : answers) {
            NodeStatus status = answer.status();
            if (status != null && status.quarantine() != null) {
                problems.append('\n' + Nodes.name(status.node()) + ": " + Answers.quarantined(status.quarantine()));
            }
            Stream<Object> state = status == null
                    ? Stream.of("unreachable: " + answer.problem())
                    : Stream.of(
                            status.role(),
                            Nodes.name(status.leader()),
                            status.epoch(),
                            status.commitIndex(),
                            status.appliedIndex(),
                            status.lastIndex());
            rows.add(Stream.concat(
                            Stream.of(
                                    Nodes.name(answer.node().id()),
                                    answer.node().address()),
                            state)
                    .map(Object::toString)
                    .toList());
        }
        return Answers.columns(rows) + problems;
    }
}
