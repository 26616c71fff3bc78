package io.quorumlab.internal.report;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.quorumlab.internal.report.Table.Cell;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What {@code bench/jmh/run} left beside a report, in JMH's own format. */
public record Microbenchmarks(List<Run> runs) {
    static final String FILE = "jmh.json";

    private static final String PROTOCOL = "protocol";

    record Score(double score, String scoreUnit) {}

    record Run(
            String benchmark,
            String jdkVersion,
            @Nullable Map<String, String> params,
            Score primaryMetric,
            Map<String, Score> secondaryMetrics) {

        Run {
            Objects.requireNonNull(benchmark);
            Objects.requireNonNull(primaryMetric);
            Objects.requireNonNull(secondaryMetrics);
        }

        Map<String, String> parameters() {
            return params == null ? Map.of() : params;
        }

        List<Cell> cells() {
            String method = benchmark.substring(benchmark.lastIndexOf('.') + 1);
            Score allocated = secondaryMetrics.get("gc.alloc.rate.norm");
            return List.of(
                    Cell.text(method.replaceAll("(?<=[a-z])(?=[A-Z0-9])|(?<=[0-9])(?=[A-Z])", " ")
                            .toLowerCase(Locale.ROOT)),
                    Cell.text(parameters().entrySet().stream()
                            .filter(each -> !each.getKey().equals(PROTOCOL))
                            .map(each -> each.getKey() + " " + each.getValue())
                            .collect(Collectors.joining(", "))),
                    Cell.number(primaryMetric.score()),
                    Cell.text(primaryMetric.scoreUnit()),
                    Cell.number(allocated == null ? null : allocated.score()));
        }
    }

    /** None if the folder has no such file. */
    public static Microbenchmarks in(Path folder) throws IOException {
        Path file = folder.resolve(FILE);
        if (!Files.exists(file)) {
            return new Microbenchmarks(List.of());
        }
        try {
            ObjectMapper json = new ObjectMapper().disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES);
            return new Microbenchmarks(List.of(json.readValue(file.toFile(), Run[].class)));
        } catch (JsonProcessingException e) {
            throw new IOException(
                    file + " is not a result of bench/jmh/run; remove it, then draw the page with `report`", e);
        }
    }

    public Optional<Table> of(String protocol, String title) {
        List<Run> own = runs.stream()
                .filter(run -> protocol.equals(run.parameters().get(PROTOCOL)))
                .toList();
        if (own.isEmpty()) {
            return Optional.empty();
        }
        String note =
                "Wall-clock figures from bench/jmh/run, on Java " + own.get(0).jdkVersion()
                        + ". They describe the machine that ran it, and were not taken with the trials above.";
        Table table = new Table("Microbenchmarks of " + title, note)
                .textColumns("benchmark", "with")
                .numberColumns("mean")
                .textColumns("unit")
                .numberColumns("bytes allocated/op");
        own.forEach(run -> table.rows().add(run.cells()));
        return Optional.of(table);
    }
}
