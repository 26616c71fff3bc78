package io.quorumlab.internal.experiment;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.quorumlab.internal.config.Catalog;
import io.quorumlab.internal.config.Setting;
import io.quorumlab.internal.handover.HandOver;
import io.quorumlab.internal.sim.Simulator;
import io.quorumlab.internal.spec.file.SpecReader;
import io.quorumlab.internal.spec.file.SpecWriter;
import io.quorumlab.internal.trial.TrialResult;
import io.quorumlab.spi.Metric;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The built-in experiment on election recipes gives what their times imply, on every protocol. */
class EtcdRecipesTest {
    private static final Catalog CATALOG = Catalog.discover(EtcdRecipesTest.class.getClassLoader());

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            etcd       | resigns               | handover_ms           | 5     | 100
            etcd       | dies                  | handover_ms           | 9900  | 15200
            etcd       | dies, then a failover | handover_ms           | 18000 | 26000
            kubernetes | dies, then a failover | handover_ms           | 13000 | 24000
            zookeeper  | dies                  | wakeups               | 1     | 1
            kubernetes | dies                  | wakeups               | 12    | 48
            zookeeper  | pauses for 30 s       | overlap_ms            | 14800 | 20100
            kubernetes | pauses for 30 s       | stale_writes_accepted | 1     | 1
            etcd       | cut off               | overlap_ms            | 0     | 0
            zookeeper  | cut off, clock at 80% | overlap_ms            | 0     | 0
            etcd       | cut off, clock at 80% | overlap_ms            | 2400  | 3750
            etcd       | cut off, clock at 50% | stale_writes_refused  | 48    | 76
            """)
    void theEffectShows(String recipe, String name, String key, double least, double most) {
        Metric metric = BuiltInsTest.metric(key);
        assertThat(cells("workload.options.recipe=" + recipe, "case=\"" + name + "\""))
                .hasSizeGreaterThanOrEqualTo(3)
                .allSatisfy(cell -> {
                    TrialResult result = new Simulator().run(cell.plan(0));
                    assertThat(result.violation()).isNull();
                    assertThat(result.metrics().get(metric).values()).hasSize(1);
                    assertThat(result.metrics().get(metric).values()[0])
                            .as(cell.describe())
                            .isBetween(least, most);
                });
    }

    @Test
    void aSeedRepeatsItsTrialAndTheOptionsSurviveSaving() {
        Cell cell = cells("workload.options.recipe=Kubernetes", "case=cut off").get(0);
        TrialResult first = new Simulator().run(cell.plan(1));

        assertThat(new Simulator().run(cell.plan(1)).traceHash()).isEqualTo(first.traceHash());
        assertThat(new SpecReader(CATALOG, List.of())
                        .read(SpecWriter.changes(cell.spec(), cell.protocol()), cell.protocol()))
                .isEqualTo(cell.spec());
    }

    @Test
    void whatIsUnfinishedAtTheEndIsCensored() {
        TrialResult result = new Simulator()
                .run(cells("case=pauses for 30 s", "duration=35s").get(0).plan(0));

        assertThat(result.metrics().get(HandOver.HANDOVER_MS).values()).hasSize(1);
        assertThat(result.metrics().get(HandOver.OVERLAP_MS).censored()).isOne();
    }

    @Test
    void aMistakeIsNamed() {
        assertThatThrownBy(() -> cells("workload.options.recipe=zookeper"))
                .hasMessageContaining("Did you mean 'zookeeper'?");
        assertThatThrownBy(() -> cells("workload.application=kv")).hasMessageContaining("unknown kv option");
        assertThatThrownBy(() -> cells("runtime=vertx")).hasMessageContaining("runs only on the simulator");
    }

    private static List<Cell> cells(String... settings) {
        return new ExperimentReader(CATALOG)
                .read(
                        BuiltIns.source("election-recipes"),
                        Stream.of(settings).map(Setting::parse).toList(),
                        "")
                .cells();
    }
}
