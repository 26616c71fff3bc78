package io.quorumlab.internal.cli.cluster;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.quorumlab.api.Membership;
import io.quorumlab.api.NodeStatus;
import io.quorumlab.api.Nodes;
import io.quorumlab.vertx.ClusterFile;
import java.util.ArrayList;
import java.util.List;

/** A cluster's members as its leader has them, with their addresses from the cluster file. */
public record MemberList(ClusterFile file, NodeStatus leader) {
    ObjectNode asJson() {
        ObjectNode object = Answers.object().put("leader", Nodes.name(leader.node()));
        object.set("voters", Answers.names(leader.membership().allVoters()));
        object.set("learners", Answers.names(leader.membership().learners()));
        return object;
    }

    String asText() {
        Membership membership = leader.membership();
        List<List<String>> rows = new ArrayList<>();
        Nodes.forEach(
                membership.members(),
                node -> rows.add(List.of(
                        Nodes.name(node),
                        Nodes.contains(file.ids(), node)
                                ? file.node(node).address().toString()
                                : "(not in the file)",
                        (membership.isVoter(node) ? "voter" : "learner") + (node == leader.node() ? ", leader" : ""))));
        return Answers.columns(rows);
    }
}
