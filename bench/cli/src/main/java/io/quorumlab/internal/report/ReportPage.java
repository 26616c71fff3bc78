package io.quorumlab.internal.report;

import io.quorumlab.internal.stats.Results;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** {@code report.html}. A new kind of section is a class that makes a {@link Section}, and a line in {@link #sections}. */
final class ReportPage {
    private static final String ECHARTS = "/META-INF/resources/webjars/echarts/5.3.1/dist/echarts.min.js";

    private ReportPage() {}

    static String of(Results results, Microbenchmarks costs) throws IOException {
        List<Section> sections = sections(results, costs);
        String title = Words.list(results.protocols().stream()
                        .map(protocol -> protocol.title())
                        .toList())
                + (results.protocols().size() > 1 ? " compared" : " measured");
        Html html = new Html().open("nav").element("b", "Quorumlab");
        for (List<Section> group :
                Study.grouped(sections, section -> section.group().isEmpty() ? section.id() : section.group())) {
            html.element("small", group.get(0).group());
            group.forEach(section -> html.element("a", section.title(), "href", "#" + section.id()));
        }
        html.close().open("main").open("header").element("h1", title);
        html.element(
                "p",
                Words.count(results.experiments().size(), "experiment") + ", finished "
                        + results.run().finished().replace('T', ' ').replace("Z", " UTC"),
                "class",
                "note");
        html.close().blocks(sections).close();
        return html.page(title, List.of("page.css", "report.css"), List.of(ECHARTS, "report.js"));
    }

    private static List<Section> sections(Results results, Microbenchmarks costs) {
        List<Study> studies = Study.of(results);
        List<Section> sections = new ArrayList<>();
        sections.add(FindingsSection.of(results, studies));
        sections.addAll(PublishedSections.of(results));
        studies.forEach(study ->
                sections.add(AtlasStudy.of(study).map(AtlasSection::of).orElseGet(() -> ExperimentSection.of(study))));
        results.protocols().forEach(protocol -> sections.add(ProtocolSection.of(protocol, results, studies, costs)));
        sections.add(MethodSection.of(results, studies));
        return sections;
    }
}
