package io.quorumlab.internal.experiment;

import static org.assertj.core.api.Assertions.assertThat;

import io.quorumlab.api.Nodes;
import io.quorumlab.internal.config.Catalog;
import io.quorumlab.internal.config.Documents;
import io.quorumlab.internal.config.Place;
import io.quorumlab.internal.config.Setting;
import io.quorumlab.internal.fault.Fault;
import io.quorumlab.internal.spec.TrialSpec;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class AtlasTest {
    private final ExperimentReader reader =
            new ExperimentReader(Catalog.discover(getClass().getClassLoader()));

    @Test
    void eachTrialHasTheSameShapeUnderOtherNumbers() {
        Cell cell = read("atlas.graphs=12-23-24-25").cells().get(0);
        List<TrialSpec> specs = IntStream.range(0, 32)
                .mapToObj(trial -> cell.plan(trial).spec())
                .toList();

        assertThat(specs.stream().map(TrialSpec::leader).distinct()).hasSize(5);
        for (TrialSpec spec : specs) {
            List<Long> cut = ((Fault.Cut) spec.faults().get(0).fault())
                    .links().stream()
                            .map(link -> link.from().named() | link.to().named())
                            .toList();
            long spokes = cut.stream().reduce(0L, (all, link) -> all | link);
            assertThat(cut).hasSize(6).doesNotHaveDuplicates();
            assertThat(Nodes.count(spokes)).isEqualTo(4);
            assertThat(Nodes.contains(spokes, spec.leader())).isTrue();
        }
    }

    @Test
    void theSettingsInTheResultsGiveTheSameTrials() {
        Experiment first = read("nodes=3");
        ExperimentSource saved = new ExperimentSource(
                "saved", Documents.parse(first.summary().settings().toString(), Place.of("saved")));

        List<Cell> again = reader.read(saved, List.of(), "").cells();

        assertThat(again.stream().map(cell -> cell.plan(3).spec()).toList())
                .hasSize(6 * 9)
                .isEqualTo(
                        first.cells().stream().map(cell -> cell.plan(3).spec()).toList());
    }

    private Experiment read(String setting) {
        return reader.read(BuiltIns.source("atlas"), List.of(Setting.parse(setting)), "");
    }
}
