package io.quorumlab.internal.report;

import io.quorumlab.internal.report.Study.Entrant;
import io.quorumlab.internal.report.Study.Reading;
import io.quorumlab.internal.report.Table.Cell;
import io.quorumlab.internal.report.Table.Column;
import io.quorumlab.internal.stats.ConfidenceInterval;
import io.quorumlab.internal.stats.Difference;
import io.quorumlab.internal.stats.Measured;
import io.quorumlab.internal.stats.Row;
import io.quorumlab.internal.stats.Statistic;
import io.quorumlab.internal.trial.Metrics;
import io.quorumlab.spi.Metric;
import java.util.ArrayList;
import java.util.List;

/** The tables of a study. */
final class Tables {
    static final List<Column> FIGURES = List.of(
            Column.number("mean"),
            Column.interval("95% interval"),
            Column.number("p50"),
            Column.number("p95"),
            Column.number("p99"),
            Column.number("max"),
            Column.number("finished"),
            Column.number("censored"));

    private Tables() {}

    /** One metric, a line a row. */
    static Table of(Study study, Metric metric) {
        List<List<Cell>> lines = new ArrayList<>();
        for (List<Reading> point : study.byPoint(metric)) {
            point.forEach(
                    reading -> lines.add(joined(who(study, reading.entrant(), metric), figures(reading.measured()))));
        }
        return new Table(
                Words.capital(study.name(metric)) + " (" + metric.unit() + ", " + study.clock() + ")",
                metric.meaning()
                        + (study.caveat(metric).isEmpty() ? "" : " " + Words.capital(study.caveat(metric)) + "."),
                joined(whoColumns(study), FIGURES),
                lines);
    }

    /** Every pair of protocols at every point. */
    static Table differences(Study study) {
        List<List<Cell>> lines = new ArrayList<>();
        for (Metric metric : study.headline()) {
            for (Ranking ranking : Ranking.ofEachPoint(study, metric)) {
                List<Reading> ranked = ranking.ranked();
                for (int better = 0; better < ranked.size(); better++) {
                    for (Reading worse : ranked.subList(better + 1, ranked.size())) {
                        lines.add(joined(
                                who(study, worse.entrant(), metric),
                                difference(
                                        study,
                                        metric,
                                        ranked.get(better),
                                        ranking.between(worse, ranked.get(better)))));
                    }
                }
            }
        }
        return new Table(
                "Paired differences of means (" + study.clock() + ")",
                "The intervals of one metric are widened so that they all hold together with 95% confidence.",
                joined(
                        whoColumns(study),
                        List.of(
                                Column.text("less"),
                                Column.text("metric"),
                                Column.number("difference"),
                                Column.interval("interval"),
                                Column.text("verdict"))),
                lines);
    }

    static Table faults(Study study) {
        List<List<Cell>> lines = new ArrayList<>();
        for (Entrant entrant : study.entrants()) {
            for (Row.Effect effect : entrant.row().faults()) {
                lines.add(joined(
                        who(study, entrant, Metrics.GAP_MS),
                        List.of(
                                Cell.text(effect.what()),
                                Cell.count(effect.trials()),
                                Cell.count(entrant.row().trials()),
                                Cell.number(effect.earliestMs()),
                                Cell.number(effect.latestMs()))));
            }
        }
        return new Table(
                "Faults that took effect (" + study.clock() + ")",
                "Each is named as it first struck; a role such as the leader may be another node in other trials.",
                joined(
                        whoColumns(study),
                        List.of(
                                Column.text("fault"),
                                Column.number("in trials"),
                                Column.number("of"),
                                Column.number("earliest (ms)"),
                                Column.number("latest (ms)"))),
                lines);
    }

    /** The cells under {@link #FIGURES}. */
    static List<Cell> figures(Measured measured) {
        return List.of(
                figure(measured, Statistic.MEAN),
                Cell.interval(measured.interval(Statistic.MEAN)),
                figure(measured, Statistic.P50),
                figure(measured, Statistic.P95),
                figure(measured, Statistic.P99),
                Cell.number(measured.summary().max()),
                Cell.count(measured.summary().n()),
                Cell.count(measured.summary().censored()));
    }

    static <T> List<T> joined(List<T> first, List<T> second) {
        List<T> both = new ArrayList<>(first);
        both.addAll(second);
        return both;
    }

    /** The entrant's name, marked if this metric counts reads that may have been stale. */
    static Cell name(Study study, Entrant entrant, Metric metric) {
        VariantStyle contender = entrant.contender();
        String label = contender.label() + (study.countsStaleReads(entrant.row(), metric) ? ", possibly stale" : "");
        return new Cell(label, List.of(label), contender.colour());
    }

    private static Cell figure(Measured measured, Statistic statistic) {
        return measured.isCensored(statistic) ? Cell.text("censored") : Cell.number(measured.value(statistic));
    }

    private static List<Cell> difference(Study study, Metric metric, Reading better, Difference difference) {
        boolean bounded = Double.isFinite(difference.margin());
        return List.of(
                name(study, better.entrant(), metric),
                Cell.text(study.name(metric) + " (" + metric.unit() + ")"),
                Cell.number(difference.estimate()),
                Cell.interval(
                        bounded
                                ? new ConfidenceInterval(
                                        difference.estimate() - difference.margin(),
                                        difference.estimate() + difference.margin())
                                : new ConfidenceInterval(null, null)),
                Cell.text(
                        difference.isMeasurable()
                                ? "measurable"
                                : bounded ? "no measurable difference" : "too few trials"));
    }

    private static List<Column> whoColumns(Study study) {
        List<Column> columns = new ArrayList<>();
        study.sweptKeys().forEach(key -> columns.add(Column.text(key)));
        columns.add(Column.text("protocol"));
        return columns;
    }

    private static List<Cell> who(Study study, Entrant entrant, Metric metric) {
        List<Cell> cells = new ArrayList<>();
        study.sweptKeys().forEach(key -> cells.add(Cell.text(entrant.setting(key))));
        cells.add(name(study, entrant, metric));
        return cells;
    }
}
