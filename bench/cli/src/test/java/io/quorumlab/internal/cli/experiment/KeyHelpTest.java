package io.quorumlab.internal.cli.experiment;

import static org.assertj.core.api.Assertions.assertThat;

import io.quorumlab.internal.config.ClusterKeys;
import io.quorumlab.internal.config.Documents;
import io.quorumlab.internal.config.Key;
import io.quorumlab.internal.experiment.ExperimentReader;
import io.quorumlab.internal.spec.file.TrialKeys;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Holds the manual's tables to the declarations. A row may say more than the declaration, but not something else. */
class KeyHelpTest {
    private record Row(String name, String value, String meaning) {}

    @Test
    void theManualListsEveryKeyOfAnExperiment() throws IOException {
        check("experiments.md", "## Keys", "## Faults", ExperimentReader.KEYS, TrialKeys.ALL);
    }

    @Test
    void theManualListsEveryFault() throws IOException {
        check("experiments.md", "## Faults", "### Triggers", TrialKeys.STEP, TrialKeys.FAULTS);
    }

    @Test
    void theManualListsEveryKeyOfAClusterFile() throws IOException {
        check("cluster.md", "## The cluster file", "### Changing a setting", ClusterKeys.ALL, ClusterKeys.OF_NODE);
    }

    @Test
    void theHelpGivesDefaultsAndMeanings() {
        assertThat(KeyHelp.text().replaceAll("\\s+", " "))
                .contains("timing.election 300ms..600ms The failure detector's timeout.")
                .contains("slow-disk: TARGET, by: 50ms yes Each sync takes this much longer.")
                .contains("allow-plaintext false");
    }

    private static void check(String page, String from, String to, List<Key> some, List<Key> more) throws IOException {
        List<Key> keys = Stream.concat(Key.dotted(some), Key.dotted(more)).toList();
        List<Row> rows = rows(page, from, to);
        assertThat(rows).extracting(Row::name).containsExactlyInAnyOrderElementsOf(Key.names(keys));
        for (Key key : keys) {
            Row row = rows.stream()
                    .filter(each -> each.name().equals(key.name()))
                    .findFirst()
                    .orElseThrow();
            assertThat(row.value())
                    .as(key.name())
                    .isEqualTo(Documents.inline(key.value().get()));
            assertThat(row.meaning()).as(key.name()).startsWith(key.meaning());
        }
    }

    /** The rows between two headings, without their code marks and links. */
    private static List<Row> rows(String page, String from, String to) throws IOException {
        return Files.readAllLines(Path.of("../../docs", page)).stream()
                .dropWhile(line -> !line.equals(from))
                .takeWhile(line -> !line.equals(to))
                .filter(line -> line.startsWith("| `"))
                .map(line -> line.replace("`", "")
                        .replaceAll("\\[([^\\[\\]]+)]\\([^)]+\\)", "$1")
                        .split("\\|", -1))
                .map(cells -> new Row(cells[1].strip(), cells[2].strip(), cells[3].strip()))
                .toList();
    }
}
