package io.quorumlab.internal.stats;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import org.junit.jupiter.api.Test;

class MetricsPageTest {
    @Test
    void theManualListsEveryMetricAsItIsDeclared() throws IOException {
        assertThat(Files.readAllLines(Path.of("../../docs/metrics.md")))
                .filteredOn(line -> line.startsWith("| `"))
                .containsExactlyInAnyOrderElementsOf(KnownMetrics.BUNDLED.stream()
                        .map(metric -> "| `%s` | %s | %s | %s |"
                                .formatted(
                                        metric.key(),
                                        metric.unit(),
                                        metric.better().name().toLowerCase(Locale.ROOT),
                                        metric.meaning()))
                        .toList());
    }
}
