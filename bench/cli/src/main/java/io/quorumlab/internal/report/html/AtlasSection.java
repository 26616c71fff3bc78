package io.quorumlab.internal.report.html;

import io.quorumlab.internal.connectivity.LinkGraph;
import io.quorumlab.internal.connectivity.LinkGraph.Majority;
import io.quorumlab.internal.report.AtlasStudy;
import io.quorumlab.internal.report.Words;
import j2html.tags.DomContent;
import java.util.ArrayList;
import java.util.List;

/** The connectivity atlas: its counts, then a plate of small graphs for each kind of graph. */
final class AtlasSection {
    private AtlasSection() {}

    static Section of(AtlasStudy atlas) {
        List<DomContent> blocks = new ArrayList<>();
        blocks.add(Blocks.of(atlas.summary()));
        for (Majority majority : Majority.values()) {
            List<LinkGraph> graphs = atlas.graphs(majority);
            if (!graphs.isEmpty()) {
                String title = title(majority) + ": " + Words.count(graphs.size(), "graph");
                blocks.add(new AtlasPlate(title, atlas, graphs).markup());
            }
        }
        blocks.add(Blocks.note(
                "A few trials can miss a rare outcome, such as a stall that needs a write in flight at the cut."
                        + " Nodes are numbered clockwise from n1 at the top, and a graph is named by the links that"
                        + " work. To run one alone, add --set atlas.graphs=12-13-24."));
        blocks.add(Blocks.folded("Table of every graph", atlas.everyGraph()));
        return ExperimentSection.framed(atlas.study(), blocks);
    }

    private static String title(Majority majority) {
        return switch (majority) {
            case LEADER -> "The leader still reaches a majority";
            case ONLY_OTHERS -> "Only another node does";
            case NOBODY -> "No node does, so nothing may commit";
        };
    }
}
