package io.quorumlab.internal.report.html;

import io.quorumlab.api.Nodes;
import io.quorumlab.internal.report.Study;
import io.quorumlab.internal.report.Study.NamedRow;
import io.quorumlab.internal.report.Study.Reading;
import io.quorumlab.internal.report.VariantStyle;
import io.quorumlab.internal.report.Words;
import io.quorumlab.internal.report.html.Chart.Axis;
import io.quorumlab.internal.report.html.Chart.Lane;
import io.quorumlab.internal.report.html.Chart.Line;
import io.quorumlab.internal.report.html.Chart.Mark;
import io.quorumlab.internal.report.html.Chart.Point;
import io.quorumlab.internal.report.html.Chart.Shape;
import io.quorumlab.internal.report.html.Chart.Span;
import io.quorumlab.internal.stats.Detail;
import io.quorumlab.internal.stats.Row;
import io.quorumlab.internal.stats.Statistic;
import io.quorumlab.internal.trial.Metrics;
import io.quorumlab.internal.trial.Timeline;
import io.quorumlab.spi.Metric;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;

/** The charts of single points: distributions, the parts of a failover, and timelines. */
final class Charts {
    static final List<Metric> FAILOVER_PARTS =
            List.of(Metrics.FAILOVER_DETECTION_MS, Metrics.FAILOVER_ELECTION_MS, Metrics.FAILOVER_RECOVERY_MS);

    private Charts() {}

    /** The cumulative distributions of one point; empty if nothing finished or the metric is no time. */
    static Optional<Chart> distribution(Study study, Metric metric, List<Reading> readings) {
        List<Line> lines = new ArrayList<>();
        List<Double> values = new ArrayList<>();
        for (Reading reading : readings) {
            List<Double> cdf = reading.measured().detail().cdf();
            List<Point> points = new ArrayList<>();
            for (int at = 0; at < Math.min(cdf.size(), Detail.CDF_PER_MILLE.size()); at++) {
                points.add(Point.at(cdf.get(at), Detail.CDF_PER_MILLE.get(at) / 10.0));
            }
            values.addAll(cdf);
            lines.add(Line.of(reading.variant(), Shape.CURVE, points));
        }
        if (values.isEmpty()) {
            return Optional.empty();
        }
        boolean censored = readings.stream()
                .anyMatch(reading -> reading.measured().summary().censored() > 0);
        return Optional.of(Chart.ofLines(
                "Distribution of " + study.name(metric),
                study.subtitle(metric, readings.get(0).named().point()),
                censored ? "A curve ends below 100% by the share that never finished." : "",
                Axis.fitting(study.name(metric) + " (" + metric.unit() + ")", values),
                Axis.from0("at or below (%)", 100.0),
                lines));
    }

    /** Mean detection, election and recovery, end to end, in one lane for each row. */
    static Optional<Chart> failoverParts(Study study, int maxLanes) {
        List<Lane> lanes = new ArrayList<>();
        study.inOrderOfPoints(Metrics.FAILOVER_MS)
                .forEach(reading -> parts(reading).ifPresent(lanes::add));
        if (lanes.isEmpty() || lanes.size() > maxLanes) {
            return Optional.empty();
        }
        return Optional.of(new Chart(
                "Where a failover's time goes",
                study.subtitle(Metrics.FAILOVER_MS, ""),
                "Detection lasts until another node campaigns, election until the new leader leads, and recovery until it commits a client's command.",
                Axis.from0("mean time since the leader's fault (ms)", null),
                null,
                List.of(),
                lanes,
                List.of("detection", "election", "recovery"),
                List.of()));
    }

    /** Throughput, faults and leaders over the trials of one point; empty if no operation was acknowledged. */
    static Optional<Chart> timeline(Study study, List<NamedRow> namedRows) {
        if (namedRows.stream()
                .allMatch(named -> named.row().timeline().meanPerS().stream().allMatch(rate -> rate == 0))) {
            return Optional.empty();
        }
        List<Line> lines = new ArrayList<>();
        List<Lane> lanes = new ArrayList<>();
        double endS = 0;
        for (NamedRow named : namedRows) {
            Row.Course course = named.row().timeline();
            long stepNanos = course.first().stepNanos();
            List<Point> points = new ArrayList<>();
            for (int step = 0; step < course.meanPerS().size(); step++) {
                points.add(Point.at(
                        (double) (step * stepNanos + stepNanos / 2) / 1e9,
                        course.meanPerS().get(step)));
            }
            endS = Math.max(endS, (double) (points.size() * stepNanos) / 1e9);
            lines.add(Line.of(named.variant(), Shape.CURVE, points));
            lanes.add(leaders(named.variant(), course.first()));
        }
        return Optional.of(new Chart(
                "Throughput, faults and leaders",
                study.subtitle(Metrics.THROUGHPUT, namedRows.get(0).point()),
                "The curves are means over the trials. The bars show, for the first trial, which node was elected last.",
                Axis.from0("time in the trial (s)", endS),
                Axis.from0("acknowledged (ops/s)", null),
                lines,
                lanes,
                List.of(),
                marks(namedRows)));
    }

    private static Optional<Lane> parts(Reading total) {
        List<Span> spans = new ArrayList<>();
        StringJoiner sum = new StringJoiner(" + ", "", " ms");
        double at = 0;
        for (Metric part : FAILOVER_PARTS) {
            Optional<Double> mean = total.named().row().measured(part).map(measured -> measured.value(Statistic.MEAN));
            if (mean.isEmpty()) {
                return Optional.empty();
            }
            spans.add(new Span(at, at + mean.get(), "", spans.size()));
            sum.add(Words.number(mean.get()));
            at += mean.get();
        }
        String point = total.named().point();
        long censored = total.measured().summary().censored();
        return Optional.of(new Lane(
                total.label() + (point.isEmpty() ? "" : ", " + point),
                total.variant().colour(),
                spans,
                sum + (censored == 0 ? "" : "; " + Words.count(censored) + " censored")));
    }

    private static Lane leaders(VariantStyle variant, Timeline timeline) {
        List<Timeline.Leader> leaders = timeline.leaders();
        List<Span> spans = new ArrayList<>();
        for (int at = 0; at < leaders.size(); at++) {
            long from = leaders.get(at).atNanos();
            long until = at + 1 < leaders.size()
                    ? leaders.get(at + 1).atNanos()
                    : timeline.stepNanos() * timeline.acknowledged().size();
            String leader = Nodes.name(leaders.get(at).node());
            spans.add(new Span(from / 1e9, Math.max(from, until) / 1e9, leader, at % 2 == 0 ? 0 : 2));
        }
        return new Lane(variant.label(), variant.colour(), spans, "");
    }

    private static List<Mark> marks(List<NamedRow> namedRows) {
        List<Row.Effect> effects = namedRows.stream()
                .flatMap(named -> named.row().faults().stream())
                .toList();
        return Study.grouped(effects, Row.Effect::step).stream()
                .map(step -> new Mark(
                        step.stream().mapToDouble(Row.Effect::earliestMs).min().orElseThrow() / 1000,
                        step.stream().mapToDouble(Row.Effect::latestMs).max().orElseThrow() / 1000,
                        step.get(0).what()))
                .sorted(Comparator.comparingDouble(Mark::from))
                .toList();
    }
}
