package io.quorumlab.internal.report;

import io.quorumlab.internal.report.Study.Entrant;
import io.quorumlab.internal.stats.Statistic;
import io.quorumlab.spi.Metric;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** One study: what it found, its charts and tables, and how to run it again. */
final class ExperimentSection {
    /** Past these a sweep is better read in its tables. */
    private static final int MAX_PANELS = 12;

    private static final int MAX_POINTS_DRAWN = 12;
    private static final int MAX_POINTS_OPEN = 2;
    private static final int MAX_FAILOVER_LANES = 48;
    private static final int MAX_OPEN_TABLE_LINES = 16;

    private ExperimentSection() {}

    static Section of(Study study) {
        List<Block> blocks = new ArrayList<>(opening(study));
        List<Metric> headline = study.headline();
        int told = study.isSweep() ? Math.min(1, headline.size()) : headline.size();
        blocks.add(findings(study, headline.subList(0, told)));
        if (told < headline.size()) {
            blocks.add(Block.folded("More findings", findings(study, headline.subList(told, headline.size()))));
        }
        addCharts(study, blocks);
        addTables(study, blocks);
        blocks.add(Block.folded("Settings held equal", SettingsTable.of(study)));
        blocks.add(Block.command(study.experiment().command()));
        return new Section(study.id(), "Experiments", study.title(), blocks);
    }

    /** Its clock, what it is about, and any check that failed. */
    static List<Block> opening(Study study) {
        List<Block> blocks = new ArrayList<>();
        blocks.add(html -> clock(html.open("p"), study)
                .element("span", study.runs(), "class", "note")
                .close());
        if (!study.experiment().description().isBlank()) {
            blocks.add(Block.paragraph(study.experiment().description()));
        }
        Findings.ofIncidents(study).forEach(sentence -> blocks.add(Block.alarm(sentence)));
        return blocks;
    }

    /** The badge that tells virtual from wall-clock figures. */
    static Html clock(Html html, Study study) {
        return html.element("span", study.clock(), "class", study.isVirtual() ? "clock" : "clock wall");
    }

    private static Block findings(Study study, List<Metric> metrics) {
        return html -> {
            html.open("ul", "class", "findings");
            metrics.forEach(metric -> Findings.of(study, metric).forEach(paragraph -> html.element("li", paragraph)));
            html.close();
        };
    }

    private static void addCharts(Study study, List<Block> blocks) {
        List<List<Entrant>> points = Study.grouped(study.entrants(), Entrant::point);
        List<Block> panels = new ArrayList<>();
        List<Block> folded = new ArrayList<>();
        List<Block> ofPoints = points.size() <= MAX_POINTS_OPEN ? panels : folded;
        if (points.size() <= MAX_POINTS_DRAWN) {
            for (Metric metric :
                    study.isSweep() ? study.headline().stream().limit(1).toList() : study.headline()) {
                study.byPoint(metric)
                        .forEach(readings ->
                                Charts.distribution(study, metric, readings).ifPresent(ofPoints::add));
            }
        }
        Optional<Chart> parts = Charts.failoverParts(study, MAX_FAILOVER_LANES);
        for (Metric metric : study.headline()) {
            boolean chief = metric.equals(study.headline().get(0));
            boolean drawnAsPart = parts.isPresent() && Charts.FAILOVER_PARTS.contains(metric);
            if (study.isSweep()
                    ? chief || !drawnAsPart
                    : chief && !metric.unit().equals("ms")) {
                addCurves(study, metric, panels);
            }
        }
        parts.ifPresent(panels::add);
        if (points.size() <= MAX_POINTS_DRAWN && hasTimeline(study)) {
            points.forEach(point -> Charts.timeline(study, point).ifPresent(ofPoints::add));
        }
        blocks.add(Block.grid(panels));
        if (!folded.isEmpty()) {
            blocks.add(Block.folded("Charts of each point", Block.grid(folded)));
        }
    }

    private static void addCurves(Study study, Metric metric, List<Block> panels) {
        Curves curves = new Curves(study);
        for (Statistic statistic :
                metric.unit().equals("ms") ? List.of(Statistic.P50, Statistic.P99) : List.of(Statistic.MEAN)) {
            List<Chart> charts = curves.of(metric, statistic);
            panels.addAll(charts.subList(0, Math.min(charts.size(), MAX_PANELS)));
            if (charts.size() > MAX_PANELS) {
                panels.add(Block.note(
                        Words.count(charts.size() - MAX_PANELS, "more panel") + " of this kind: see the tables."));
            }
        }
    }

    /** Where trials end as soon as they recover, a mean over those still running would show only the slow ones. */
    private static boolean hasTimeline(Study study) {
        return study.rows().anyMatch(row -> !row.faults().isEmpty())
                && study.experiment()
                        .settings()
                        .path("until")
                        .asText("duration")
                        .equals("duration");
    }

    private static void addTables(Study study, List<Block> blocks) {
        boolean open = study.entrants().size() <= MAX_OPEN_TABLE_LINES;
        List<Metric> shown = study.headline().stream().limit(open ? 2 : 0).toList();
        shown.forEach(metric -> blocks.add(Tables.of(study, metric)));
        Block[] rest = study.metrics().stream()
                .filter(metric -> !shown.contains(metric))
                .map(metric -> Tables.of(study, metric))
                .toArray(Block[]::new);
        if (rest.length > 0) {
            blocks.add(Block.folded(open ? "Other metrics" : "Tables of all metrics", rest));
        }
        addFolded("Paired differences", Tables.differences(study), blocks);
        addFolded("Faults that took effect", Tables.faults(study), blocks);
    }

    private static void addFolded(String summary, Table table, List<Block> blocks) {
        if (!table.rows().isEmpty()) {
            blocks.add(Block.folded(summary, table));
        }
    }
}
