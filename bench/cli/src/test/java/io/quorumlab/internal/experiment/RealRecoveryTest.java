package io.quorumlab.internal.experiment;

import static org.assertj.core.api.Assertions.assertThat;

import io.quorumlab.internal.config.Catalog;
import io.quorumlab.internal.rig.VertxRuntime;
import io.quorumlab.internal.spec.file.SpecReader;
import io.quorumlab.internal.trial.Metrics;
import io.quorumlab.internal.trial.Samples;
import io.quorumlab.internal.trial.TrialPlan;
import io.quorumlab.internal.trial.TrialResult;
import io.quorumlab.spi.Protocol;
import java.util.List;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Trouble that must not outlive its cause, on real sockets. Each trial is one cycle, which ends when the cluster serves
 * again after its fault, and then waits for the open operations. So a slow machine only makes these tests longer.
 */
@Timeout(240)
class RealRecoveryTest {
    /** A busy machine may cost a few elections. A cluster that can't recover holds one after another. */
    private static final int MOST_LEADERS = 5;

    static List<Named<Protocol<?>>> protocols() {
        return Catalog.discover(RealRecoveryTest.class.getClassLoader()).protocols().stream()
                .map(protocol -> Named.<Protocol<?>>of(protocol.name(), protocol))
                .toList();
    }

    /** The value takes 655 ms on each link, which is longer than any election timeout. */
    @ParameterizedTest
    @MethodSource("protocols")
    void anEntryThatTakesLongerThanTheTimeoutCommits(Protocol<?> protocol) {
        assertAllAreAnswered(protocol, """
                network: {delay: 2ms, bandwidth: 10Mbit/s}
                workload: {outstanding: 1, keys: 1, value-size: 800KiB, deadline: 90s}
                faults: [{pause: follower, for: 1ms}]
                """);
    }

    @ParameterizedTest
    @MethodSource("protocols")
    void theBacklogOfAPauseIsServed(Protocol<?> protocol) {
        assertAllAreAnswered(protocol, """
                network: {delay: 1ms}
                workload: {rate: 500, clients: 4, retry-after: 20ms, deadline: 90s}
                faults: [{pause: all, for: 500ms}]
                """);
    }

    private static void assertAllAreAnswered(Protocol<?> protocol, String settings) {
        String text = "nodes: 3\nleader: n1\ncycles: 1\nduration: 90s\n" + settings;
        TrialResult result = new VertxRuntime().run(TrialPlan.of(protocol, SpecReader.parse(text, protocol), 1));

        assertThat(result.violation()).isNull();
        assertThat(result.undecided()).isNull();
        Samples latencies = result.metrics().get(Metrics.CLIENT_MS);
        assertThat(latencies.values()).isNotEmpty();
        assertThat(latencies.censored()).isZero();
        assertThat(result.timeline().leaders()).hasSizeLessThanOrEqualTo(MOST_LEADERS);
    }
}
