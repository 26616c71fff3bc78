package io.quorumlab.internal.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.quorumlab.internal.sim.Simulator;
import io.quorumlab.internal.spec.file.SpecReader;
import org.junit.jupiter.api.Test;

class SpikeTest {
    private static TrialResult run(String load, String faults) {
        FixedLeader protocol = new FixedLeader();
        String text = "{nodes: 1, leader: n1, duration: 4s, network: {delay: 5ms}, disk: {sync: 0}, workload: {" + load
                + "}, faults: [" + faults + "]}";
        TrialResult result = new Simulator().run(TrialPlan.of(protocol, SpecReader.parse(text, protocol), 7));
        assertThat(result.violation()).isNull();
        return result;
    }

    private static int servedInSecond(TrialResult result, int second) {
        return result.timeline().acknowledged().subList(50 * second, 50 * second + 50).stream()
                .reduce(0, Integer::sum);
    }

    @Test
    void multipliesTheRateOfAnOpenLoopForItsTime() {
        TrialResult result = run("rate: 400", "{at: 1s, spike: 5, for: 1s}");
        assertThat(servedInSecond(result, 0)).isEqualTo(servedInSecond(run("rate: 400", ""), 0));
        assertThat(servedInSecond(result, 1)).isCloseTo(2000, withinPercentage(10));
        assertThat(servedInSecond(result, 3)).isCloseTo(400, withinPercentage(15));
        assertThat(result.timeline().faults())
                .extracting(Timeline.Struck::what)
                .containsExactly("spike of 5 times the load", "end spike of 5 times the load");
    }

    @Test
    void doesNotWaitForTheNextArrivalOfASlowLoop() {
        assertThat(servedInSecond(run("rate: 0.2", "{at: 1s, spike: 100x, for: 1s}"), 1))
                .isBetween(10, 32);
    }

    @Test
    void multipliesWhatAClosedLoopKeepsOutstandingAndTheHighestApplies() {
        TrialResult result = run("outstanding: 2", "{at: 1s, spike: 4, for: 1s}, {at: 1s, spike: 1.5, for: 2s}");
        int[] outstanding = {2, 8, 3, 2};
        for (int second = 0; second < outstanding.length; second++) {
            assertThat(servedInSecond(result, second)).isCloseTo(100 * outstanding[second], withinPercentage(3));
        }
    }

    @Test
    void isRefusedPastTheLimitsOnLoad() {
        assertThatThrownBy(() -> run("rate: 1", "{spike: 101}")).hasMessageContaining("100");
        assertThatThrownBy(() -> run("rate: 1", "{spike: 0.5}")).hasMessageContaining("spike");
        assertThatThrownBy(() -> run("rate: 1000000", "{spike: 50, for: 1s}")).hasMessageContaining("this spike");
        assertThatThrownBy(() -> run("outstanding: 5000", "{spike: 50}")).hasMessageContaining("this spike");
    }
}
