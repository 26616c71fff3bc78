package io.quorumlab.internal.report;

import io.quorumlab.internal.report.Table.Cell;
import io.quorumlab.internal.report.Table.Column;
import io.quorumlab.internal.stats.ProtocolInfo;
import io.quorumlab.internal.stats.Results;
import io.quorumlab.internal.stats.Row;
import io.quorumlab.spi.Metric;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;

/** One protocol's page: what it is, how it did, and what it sent. */
final class ProtocolSection {
    private ProtocolSection() {}

    static Section of(ProtocolInfo protocol, Results results, List<Study> studies, Microbenchmarks costs) {
        int index = results.protocols().indexOf(protocol);
        List<Row> rows = results.results().stream()
                .filter(row -> row.protocol().equals(protocol.name()))
                .toList();
        List<Block> blocks = new ArrayList<>();
        blocks.add(html ->
                html.element("div", "", "class", "swatch", "style", "background:" + VariantStyle.colour(index)));
        blocks.add(Block.paragraph(protocol.description()));
        blocks.add(
                Block.note("Named " + protocol.name() + " in files. Weakest link tolerated: " + protocol.weakestLink()
                        + ". Optional capabilities: "
                        + (protocol.capabilities().isEmpty() ? "none" : Words.list(protocol.capabilities())) + ". "
                        + Words.count(rows.stream().mapToLong(Row::violations).sum(), "violation") + " in "
                        + Words.count(rows.stream().mapToLong(Row::trials).sum(), "trial") + "."));
        Table figures = figures(protocol, studies);
        if (!figures.rows().isEmpty()) {
            blocks.add(figures);
        }
        costs.of(protocol.name(), protocol.title()).ifPresent(blocks::add);
        if (!protocol.options().isEmpty()) {
            blocks.add(Block.folded("Options", options(protocol)));
        }
        blocks.add(
                Block.folded("Messages sent", totals("Messages of " + protocol.title(), "kind", rows, Row::messages)));
        blocks.add(Block.folded("Branches reached", totals("Marks of " + protocol.title(), "mark", rows, Row::marks)));
        return new Section("p" + (index + 1) + "-" + Html.slug(protocol.name()), "Protocols", protocol.title(), blocks);
    }

    private static Table figures(ProtocolInfo protocol, List<Study> studies) {
        List<List<Cell>> lines = new ArrayList<>();
        // An atlas has too many points for this table, and one of its own.
        for (Study study :
                studies.stream().filter(each -> AtlasStudy.of(each).isEmpty()).toList()) {
            for (Metric metric : study.headline().stream().limit(1).toList()) {
                for (Study.Reading reading : study.readings(metric)) {
                    Row row = reading.entrant().row();
                    if (row.protocol().equals(protocol.name())) {
                        String point = reading.entrant().point();
                        lines.add(Tables.joined(
                                List.of(
                                        Cell.text(study.title()
                                                + (point.isEmpty() ? "" : ", " + point)
                                                + (row.variant() == null ? "" : " (" + row.variant() + ")")),
                                        Cell.text(study.name(metric) + " (" + metric.unit() + ")"
                                                + (study.countsStaleReads(row, metric) ? ", possibly stale" : "")),
                                        Cell.text(study.clock())),
                                Tables.figures(reading.measured())));
                    }
                }
            }
        }
        return new Table(
                protocol.title() + " in each experiment",
                "",
                Tables.joined(
                        List.of(Column.text("experiment"), Column.text("metric"), Column.text("clock")),
                        Tables.FIGURES),
                lines);
    }

    private static Table options(ProtocolInfo protocol) {
        return new Table(
                "Options of " + protocol.title(),
                "",
                List.of(Column.text("option"), Column.text("default"), Column.text("meaning")),
                protocol.options().stream()
                        .map(option -> List.of(
                                Cell.text(option.name()),
                                Cell.text(option.defaultValue()),
                                Cell.text(option.description())))
                        .toList());
    }

    private static Table totals(String title, String heading, List<Row> rows, Function<Row, Map<String, Long>> counts) {
        Map<String, Long> totals = new TreeMap<>();
        rows.forEach(row -> counts.apply(row).forEach((name, count) -> totals.merge(name, count, Long::sum)));
        return new Table(
                title,
                "Over all its trials in this report.",
                List.of(Column.text(heading), Column.number("count")),
                totals.entrySet().stream()
                        .sorted(Map.Entry.<String, Long>comparingByValue().reversed())
                        .map(entry -> List.of(Cell.text(entry.getKey()), Cell.count(entry.getValue())))
                        .toList());
    }
}
