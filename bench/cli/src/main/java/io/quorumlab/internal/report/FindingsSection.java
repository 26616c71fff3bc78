package io.quorumlab.internal.report;

import io.quorumlab.internal.published.Part;
import io.quorumlab.internal.report.Study.Reading;
import io.quorumlab.internal.stats.ConfidenceInterval;
import io.quorumlab.internal.stats.Results;
import io.quorumlab.internal.stats.Statistic;
import io.quorumlab.spi.Metric;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;

/** The opening of the report: whether the checks held, then each study's chief finding. */
final class FindingsSection {
    private static final int MAX_BARS = 12;

    private FindingsSection() {}

    static Section of(Results results, List<Study> studies) {
        List<Block> blocks = new ArrayList<>();
        boolean fine = results.violations() == 0
                && results.undecided() == 0
                && results.stalled() == 0
                && results.run().complete();
        blocks.add(html -> html.element("p", Findings.ofChecks(results), "class", fine ? "fine" : "alarm"));
        if (!Part.in(results).isEmpty()) {
            blocks.add(PublishedSections.banner(PublishedSections.gates(results)));
            blocks.add(PublishedTables.overview(results));
        }
        studies.stream()
                .filter(study -> !study.restatesPublished(results))
                .forEach(study -> blocks.add(html -> card(html, study)));
        return new Section("findings", "", "Findings", blocks);
    }

    private static void card(Html html, Study study) {
        html.open("article", "class", "finding").open("h3").element("a", study.title(), "href", "#" + study.id());
        ExperimentSection.clock(html, study).close();
        Findings.ofIncidents(study).stream()
                .limit(3)
                .forEach(sentence -> Block.alarm(sentence).render(html));
        Optional<AtlasStudy> atlas = AtlasStudy.of(study);
        if (atlas.isPresent() || study.headline().isEmpty()) {
            html.element("p", atlas.map(AtlasStudy::finding).orElse("Nothing was measured."))
                    .close();
            return;
        }
        Metric chief = study.headline().get(0);
        html.open("div", "class", "beside").open("div");
        Findings.of(study, chief).forEach(paragraph -> html.element("p", paragraph));
        Block.note(study.experiment().description()).render(html);
        html.close();
        if (study.readings(chief).size() <= MAX_BARS) {
            bars(html, study, chief);
        }
        html.close().close();
    }

    /** The means at a glance, each with its interval. */
    private static void bars(Html html, Study study, Metric metric) {
        List<Reading> readings =
                study.byPoint(metric).stream().flatMap(List::stream).toList();
        double full = readings.stream()
                .filter(Ranking::isComparable)
                .mapToDouble(FindingsSection::reach)
                .max()
                .orElse(0);
        html.open("div", "class", "bars");
        String point = "";
        for (Reading reading : readings) {
            if (study.isSweep() && !reading.entrant().point().equals(point)) {
                point = reading.entrant().point();
                html.element("em", point);
            }
            boolean comparable = Ranking.isComparable(reading);
            html.element("span", reading.label()).open("div");
            if (comparable && full > 0) {
                html.element(
                        "i",
                        "",
                        "style",
                        "width:" + percent(Ranking.mean(reading), full) + ";background:"
                                + reading.contender().colour());
                ConfidenceInterval interval = reading.measured().interval(Statistic.MEAN);
                if (interval.low() != null && interval.high() != null) {
                    html.element(
                            "u",
                            "",
                            "style",
                            "left:" + percent(interval.low(), full) + ";width:"
                                    + percent(interval.high() - interval.low(), full));
                }
            }
            html.close().element("b", comparable ? Words.amount(metric, Ranking.mean(reading)) : "censored");
        }
        html.element("small", "mean " + study.name(metric) + ", 95% interval").close();
    }

    private static double reach(Reading reading) {
        return Objects.requireNonNullElse(
                reading.measured().interval(Statistic.MEAN).high(), Ranking.mean(reading));
    }

    private static String percent(double value, double full) {
        return String.format(Locale.ROOT, "%.2f%%", 100 * value / full);
    }
}
