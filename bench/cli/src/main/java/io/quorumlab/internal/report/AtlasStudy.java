package io.quorumlab.internal.report;

import io.quorumlab.internal.connectivity.AvailabilityClass;
import io.quorumlab.internal.connectivity.LinkGraph;
import io.quorumlab.internal.connectivity.LinkGraph.Majority;
import io.quorumlab.internal.report.Table.Cell;
import io.quorumlab.internal.report.Table.Column;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A study whose points are link graphs, read as the conduct of each contender on each. */
final class AtlasStudy {
    private final Study study;
    private final List<VariantStyle> contenders;
    private final Map<LinkGraph, Map<VariantStyle, List<AvailabilityClass>>> trials = new LinkedHashMap<>();

    private AtlasStudy(Study study) {
        this.study = study;
        contenders = study.entrants().stream()
                .map(Study.Entrant::contender)
                .distinct()
                .sorted(Comparator.comparingInt(VariantStyle::protocolIndex)
                        .thenComparingInt(VariantStyle::variantIndex))
                .toList();
        int nodes = study.experiment().settings().path("nodes").asInt();
        for (Study.Entrant entrant : study.entrants()) {
            trials.computeIfAbsent(
                            LinkGraph.named(entrant.setting(LinkGraph.AXIS), nodes), unused -> new LinkedHashMap<>())
                    .put(entrant.contender(), AvailabilityClass.ofTrials(entrant.row()));
        }
    }

    static Optional<AtlasStudy> of(Study study) {
        return study.sweptKeys().contains(LinkGraph.AXIS) ? Optional.of(new AtlasStudy(study)) : Optional.empty();
    }

    Study study() {
        return study;
    }

    List<VariantStyle> contenders() {
        return contenders;
    }

    List<LinkGraph> graphs(Majority majority) {
        return trials.keySet().stream()
                .filter(graph -> graph.majority() == majority)
                .toList();
    }

    /** The best first; empty if none was measured. */
    List<AvailabilityClass> trials(LinkGraph graph, VariantStyle contender) {
        return trials.getOrDefault(graph, Map.of()).getOrDefault(contender, List.of());
    }

    String finding() {
        List<LinkGraph> viable = viable();
        if (viable.isEmpty()) {
            return "No node reaches a majority in any of these graphs.";
        }
        List<VariantStyle> ranked = contenders.stream()
                .sorted(Comparator.comparingLong(contender -> -always(contender, AvailabilityClass.STEADY)))
                .toList();
        return "In " + viable.size() + " of " + Words.count(trials.size(), "graph")
                + " some node still reaches a majority, so progress is possible. Of those, every trial is steady in "
                + Words.list(ranked.stream()
                        .map(contender -> always(contender, AvailabilityClass.STEADY) + " for " + contender.label())
                        .toList())
                + ".";
    }

    /** How many graphs each contender is in each class on. */
    Table summary() {
        List<Column> columns = new ArrayList<>(List.of(Column.text("protocol")));
        List.of(AvailabilityClass.values()).forEach(conduct -> columns.add(Column.number(conduct.word())));
        columns.add(Column.number("varies"));
        List<List<Cell>> lines = new ArrayList<>();
        for (VariantStyle contender : contenders) {
            List<Cell> line = new ArrayList<>();
            line.add(new Cell(contender.label(), List.of(contender.label()), contender.colour()));
            List.of(AvailabilityClass.values()).forEach(conduct -> line.add(Cell.count(always(contender, conduct))));
            line.add(Cell.count(viable().stream()
                    .filter(graph ->
                            trials(graph, contender).stream().distinct().count() > 1)
                    .count()));
            lines.add(line);
        }
        return new Table(
                "Graphs in each class, of the " + viable().size() + " that allow progress",
                "A graph is in a class if all its trials are, and otherwise it varies. " + Words.conducts(),
                columns,
                lines);
    }

    Table everyGraph() {
        List<Column> columns = new ArrayList<>(List.of(Column.text("links that work")));
        contenders.forEach(contender -> columns.add(Column.text(contender.label())));
        List<List<Cell>> lines = trials.keySet().stream()
                .map(graph -> Tables.joined(
                        List.of(Cell.text(graph.name())),
                        contenders.stream()
                                .map(contender -> Cell.text(Words.tally(trials(graph, contender))))
                                .toList()))
                .toList();
        return new Table("Trials on each graph", "", columns, lines);
    }

    private List<LinkGraph> viable() {
        return Tables.joined(graphs(Majority.LEADER), graphs(Majority.ONLY_OTHERS));
    }

    private long always(VariantStyle contender, AvailabilityClass conduct) {
        return viable().stream()
                .filter(graph ->
                        trials(graph, contender).stream().distinct().toList().equals(List.of(conduct)))
                .count();
    }
}
