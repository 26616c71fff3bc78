package io.quorumlab.internal.report;

import io.quorumlab.internal.connectivity.AvailabilityClass;
import io.quorumlab.internal.published.Estimator.Estimate;
import io.quorumlab.internal.published.Expectation;
import io.quorumlab.internal.published.Gate;
import io.quorumlab.internal.published.Hypothesis;
import io.quorumlab.internal.published.Part;
import io.quorumlab.internal.published.PublishedFigure;
import io.quorumlab.internal.report.Table.Cell;
import io.quorumlab.internal.report.Table.Column;
import io.quorumlab.internal.stats.Results;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** Published figures with ours beside them, for the report and the terminal. */
final class PublishedTables {
    private PublishedTables() {}

    /** The one table of a part; with several settings, such as splits of a delay, one for each figure. */
    static List<Table> of(Part part, Results results) {
        List<Table> tables = new ArrayList<>();
        List<List<Cell>> lines = new ArrayList<>();
        for (PublishedFigure figure : part.figures()) {
            List<PublishedFigure.Series> ours = figure.ours(results);
            if (ours.stream().anyMatch(series -> !series.setting().isEmpty())) {
                tables.add(sideBySide(figure, ours));
            } else {
                ours.forEach(series -> lines.addAll(lines(figure, series, results)));
            }
        }
        if (!lines.isEmpty()) {
            tables.add(new Table(
                    part.title(),
                    "Ours are in virtual time.",
                    List.of(
                            Column.text("figure"),
                            Column.text("at"),
                            Column.text("protocol"),
                            Column.number("theirs"),
                            Column.number("ours"),
                            Column.number("off by"),
                            Column.text("gate")),
                    lines));
        }
        if (!part.expectations().isEmpty()) {
            tables.add(progress(part, results));
        }
        if (!part.hypotheses().isEmpty()) {
            tables.add(hypotheses(part, results));
        }
        return tables;
    }

    /** A line for each part. Meeting its gates doesn't make a part agree, so that is told beside them. */
    static Table overview(Results results) {
        List<List<Cell>> lines = new ArrayList<>();
        for (Part part : Part.in(results)) {
            List<Boolean> gates = part.gates(results).stream().map(Gate::isMet).toList();
            String agreeing = !part.figures().isEmpty()
                    ? " figures within " + PublishedFigure.NEAR_PERCENT + "%"
                    : part.hypotheses().isEmpty() ? " scenarios agree" : " ratios hold";
            lines.add(List.of(
                    Cell.text(PublishedSections.title(part)),
                    Cell.text(gates.isEmpty() ? "none" : share(gates) + " met"),
                    Cell.text(share(part.agreements(results)) + agreeing)));
        }
        return new Table(
                "Ours against theirs",
                "Maxima and probes are not counted.",
                List.of(Column.text("part"), Column.text("gates"), Column.text("agreement")),
                lines);
    }

    /** A sentence for each scenario in which ours differs. */
    static List<String> differences(Part part, Results results) {
        List<String> sentences = new ArrayList<>();
        for (Expectation expectation : part.expectations()) {
            for (Expectation.Scenario scenario : expectation.scenarios()) {
                if (expectation
                        .ours(scenario, results)
                        .filter(trials -> !scenario.agreesWith(trials))
                        .isPresent()) {
                    sentences.add(expectation.name() + ", " + scenario.name() + ": "
                            + (scenario.why().isEmpty() ? "no cause of this difference is known." : scenario.why()));
                }
            }
        }
        return sentences;
    }

    static VariantStyle contender(PublishedFigure.Series series, Results results) {
        return VariantStyle.of(series.first(), List.of(series.first()), results);
    }

    private static List<List<Cell>> lines(PublishedFigure figure, PublishedFigure.Series series, Results results) {
        VariantStyle contender = contender(series, results);
        List<List<Cell>> lines = new ArrayList<>();
        for (int at = 0; at < figure.theirs().size(); at++) {
            PublishedFigure.Theirs theirs = figure.theirs().get(at);
            Estimate ours = series.estimates().get(at);
            Double excess = theirs.excessOf(ours);
            lines.add(List.of(
                    Cell.text(figure.title() + " (" + figure.unit() + ")"),
                    Cell.text(theirs.at()),
                    new Cell(contender.label(), List.of(contender.label()), contender.colour()),
                    cell(theirs),
                    cell(ours),
                    Cell.text(
                            excess == null
                                    ? "-"
                                    : String.format(Locale.ROOT, "%+.1f%%", Math.round(1000 * excess) / 10.0)),
                    Cell.text(theirs.within() == 0 ? "" : theirs.within() + "%: " + verdict(theirs.admits(ours)))));
        }
        return lines;
    }

    private static Table sideBySide(PublishedFigure figure, List<PublishedFigure.Series> ours) {
        List<Column> columns = new ArrayList<>(List.of(Column.text(figure.axis()), Column.number("theirs")));
        ours.forEach(series -> columns.add(Column.number(series.setting())));
        List<List<Cell>> lines = new ArrayList<>();
        for (int next = 0; next < figure.theirs().size(); next++) {
            int at = next;
            PublishedFigure.Theirs theirs = figure.theirs().get(at);
            lines.add(Tables.joined(
                    List.of(Cell.text(theirs.at()), cell(theirs)),
                    ours.stream()
                            .map(series -> cell(series.estimates().get(at)))
                            .toList()));
        }
        if (figure.falling() > 0) {
            lines.add(Tables.joined(
                    List.of(Cell.text("gate"), Cell.text("")),
                    ours.stream()
                            .map(series -> Cell.text(figure.mustFall(series) ? verdict(figure.falls(series)) : ""))
                            .toList()));
        }
        return new Table(
                figure.title() + " (" + figure.unit() + ")",
                "Ours are in virtual time. Censored: it depends on trials that ended without a leader."
                        + (figure.falling() > 0
                                ? " The gate is that the first " + figure.falling() + " never rise."
                                : ""),
                columns,
                lines);
    }

    private static Table progress(Part part, Results results) {
        List<List<Cell>> lines = new ArrayList<>();
        for (Expectation expectation : part.expectations()) {
            for (Expectation.Scenario scenario : expectation.scenarios()) {
                Optional<List<AvailabilityClass>> ours = expectation.ours(scenario, results);
                lines.add(List.of(
                        Cell.text(expectation.name()),
                        Cell.text(scenario.name()),
                        Cell.text(scenario.stable() ? "yes" : "no"),
                        Cell.text(ours.map(Words::tally).orElse("not run")),
                        Cell.text(ours.map(trials -> scenario.agreesWith(trials) ? "agrees" : "DIFFERS")
                                .orElse(""))));
            }
        }
        return new Table(
                "Stable progress",
                "Ours counts as stable progress where most trials are steady. " + Words.conducts(),
                List.of(
                        Column.text("protocol"),
                        Column.text("scenario"),
                        Column.text("theirs"),
                        Column.text("our trials"),
                        Column.text("verdict")),
                lines);
    }

    private static Table hypotheses(Part part, Results results) {
        List<List<Cell>> lines = new ArrayList<>();
        for (Hypothesis hypothesis : part.hypotheses()) {
            Optional<Hypothesis.Evidence> evidence = hypothesis.evidence(results);
            lines.add(List.of(
                    Cell.text(hypothesis.claim()),
                    Cell.text(hypothesis.measure()),
                    Cell.text(evidence.map(found -> Words.number(found.of()) + " / " + Words.number(found.over()))
                            .orElse("-")),
                    Cell.number(evidence.map(Hypothesis.Evidence::ratio).orElse(null)),
                    Cell.text(Words.number(hypothesis.atLeast())
                            + (hypothesis.atMost() == 0 ? " or more" : " to " + Words.number(hypothesis.atMost()))),
                    Cell.text(evidence.map(found -> hypothesis.isBorneOutBy(found) ? "holds" : "FAILS")
                            .orElse("not run"))));
        }
        return new Table(
                "Hypotheses",
                "The source gives no numbers, so the ratios that count as bearing a claim out are our own.",
                List.of(
                        Column.text("claim"),
                        Column.text("measure"),
                        Column.number("ours"),
                        Column.number("ratio"),
                        Column.number("claimed"),
                        Column.text("verdict")),
                lines);
    }

    private static Cell cell(PublishedFigure.Theirs theirs) {
        return theirs.words().isEmpty() ? Cell.number(theirs.value()) : Cell.text(theirs.words());
    }

    private static Cell cell(Estimate ours) {
        return ours.isCensored() ? Cell.text("censored") : Cell.number(ours.value());
    }

    private static String share(List<Boolean> outcomes) {
        return Collections.frequency(outcomes, true) + " of " + outcomes.size();
    }

    private static String verdict(boolean isMet) {
        return isMet ? "met" : "MISSED";
    }
}
