package io.quorumlab.internal.report;

import io.quorumlab.internal.published.Estimator;
import io.quorumlab.internal.published.Estimator.Estimate;
import io.quorumlab.internal.published.Gate;
import io.quorumlab.internal.published.Part;
import io.quorumlab.internal.published.PublishedFigure;
import io.quorumlab.internal.report.Chart.Axis;
import io.quorumlab.internal.report.Chart.Line;
import io.quorumlab.internal.report.Chart.Point;
import io.quorumlab.internal.report.Chart.Shape;
import io.quorumlab.internal.stats.Results;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** What {@code reproduce} adds to a report: a section for each source, with ours drawn beside its figures. */
final class PublishedSections {
    private static final String INK = "#1c2430";
    private static final int DIAMOND = 3;
    private static final int MAX_UNJOINED_POINTS = 4;

    private PublishedSections() {}

    /** Empty for the results of any other command. */
    static List<Section> of(Results results) {
        return Part.in(results).stream().map(part -> section(part, results)).toList();
    }

    static String title(Part part) {
        return part.letter() + ". " + part.title();
    }

    static List<Gate> gates(Results results) {
        return Part.in(results).stream()
                .flatMap(part -> part.gates(results).stream())
                .toList();
    }

    static String verdict(List<Gate> gates) {
        List<String> missed = gates.stream()
                .filter(gate -> !gate.isMet())
                .map(Gate::condition)
                .toList();
        if (gates.isEmpty()) {
            return "There is no gate to meet.";
        }
        return missed.isEmpty()
                ? "Every gate is met (" + gates.size() + " of " + gates.size() + ")."
                : "MISSED " + missed.size() + " of " + Words.count(gates.size(), "gate") + ". "
                        + String.join(". ", missed) + ".";
    }

    static Block banner(List<Gate> gates) {
        return html ->
                html.element("p", verdict(gates), "class", gates.stream().allMatch(Gate::isMet) ? "fine" : "alarm");
    }

    private static Section section(Part part, Results results) {
        List<Block> blocks = new ArrayList<>(List.of(Block.paragraph(part.conditions())));
        List<Gate> gates = part.gates(results);
        if (!gates.isEmpty()) {
            blocks.add(banner(gates));
            // A maximum says more about the number of trials than about the protocol.
            blocks.add(Block.grid(part.figures().stream()
                    .filter(figure -> figure.estimator() != Estimator.MAX)
                    .map(figure -> chart(figure, results))
                    .toList()));
        }
        blocks.addAll(PublishedTables.of(part, results));
        PublishedTables.differences(part, results).forEach(sentence -> blocks.add(Block.paragraph(sentence)));
        part.remarks().forEach(remark -> blocks.add(Block.paragraph(remark)));
        blocks.add(Block.command(Reports.LAUNCHER + " reproduce " + part.letter()));
        return new Section("published-" + Html.slug(part.letter()), "Published figures", title(part), blocks);
    }

    private static Chart chart(PublishedFigure figure, Results results) {
        List<PublishedFigure.Series> ours = figure.ours(results);
        List<PublishedFigure.Theirs> theirs = figure.theirs();
        boolean isJoined = theirs.size() > MAX_UNJOINED_POINTS;
        Shape shape = isJoined ? Shape.POINTS : Shape.DOTS;
        // Dots step aside for each other within a category.
        double step = isJoined ? 0 : 0.4 / (ours.size() + 1);
        double aside = -step * ours.size() / 2;
        List<Point> published = new ArrayList<>();
        for (int at = 0; at < theirs.size(); at++) {
            double value = theirs.get(at).value();
            published.add(new Point(at + aside, value == 0 ? null : Double.valueOf(value), null, null));
        }
        List<Line> lines = new ArrayList<>(List.of(new Line("published", INK, 0, DIAMOND, shape, published)));
        for (PublishedFigure.Series series : ours) {
            List<Point> points = new ArrayList<>();
            for (Estimate estimate : series.estimates()) {
                points.add(new Point(
                        points.size() + aside + step * lines.size(),
                        estimate.value(),
                        estimate.interval().low(),
                        estimate.interval().high()));
            }
            VariantStyle contender = PublishedTables.contender(series, results);
            int setting = series.setting().isEmpty() ? 0 : lines.size() - 1;
            lines.add(new Line(
                    series.setting().isEmpty() ? "our " + contender.label() : series.setting(),
                    contender.colour(),
                    setting,
                    contender.protocolIndex() + setting,
                    shape,
                    points));
        }
        List<Double> values = lines.stream()
                .flatMap(line -> line.points().stream())
                .map(Point::y)
                .filter(Objects::nonNull)
                .toList();
        return Chart.ofLines(
                figure.title(),
                figure.estimator() == Estimator.UNFINISHED
                        ? "virtual time"
                        : "ours in virtual time, with 95% intervals",
                "",
                Axis.of(
                        figure.axis(),
                        theirs.stream().map(PublishedFigure.Theirs::at).toList()),
                Axis.fitting(figure.unit(), values),
                lines);
    }
}
