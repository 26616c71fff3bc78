package io.quorumlab.internal.trial;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.quorumlab.internal.sim.Simulator;
import io.quorumlab.internal.spec.file.SpecReader;
import org.junit.jupiter.api.Test;

class SpikeTest {
    private static TrialResult run(String load, String faults) {
        return run("duration: 4s, workload: {" + load + "}, faults: [" + faults + "]");
    }

    private static TrialResult run(String settings) {
        FixedLeader protocol = new FixedLeader();
        String text = "{nodes: 1, leader: n1, network: {delay: 5ms}, disk: {sync: 0}, " + settings + "}";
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

    /** The node takes 1 ms for each request, so a second of 3,000 leaves work that takes it seconds. */
    @Test
    void recoveryLastsUntilTheBacklogIsGoneAndIsCensoredIfItNeverIs() {
        assertThat(recovery("rate: 100", 2).values()).containsExactly(0);
        assertThat(recovery("rate: 100", 30).values()[0]).isBetween(2000.0, 4000.0);

        Samples never = recovery("rate: 900", 3);
        assertThat(never.values()).isEmpty();
        assertThat(never.censored()).isEqualTo(1);
    }

    private static Samples recovery(String rate, int factor) {
        return run("duration: 8s, cpu: {per-message: 1ms}, workload: {deadline: 200ms, retry-after: 1min, " + rate
                        + "}, faults: [{at: 1s, for: 1s, spike: " + factor + "}]")
                .metrics()
                .get(Metrics.SPIKE_RECOVERY_MS);
    }

    @Test
    void isRefusedPastTheLimitsOnLoad() {
        assertThatThrownBy(() -> run("rate: 1", "{spike: 101}")).hasMessageContaining("100");
        assertThatThrownBy(() -> run("rate: 1", "{spike: 0.5}")).hasMessageContaining("spike");
        assertThatThrownBy(() -> run("rate: 1000000", "{spike: 50, for: 1s}")).hasMessageContaining("this spike");
        assertThatThrownBy(() -> run("outstanding: 5000", "{spike: 50}")).hasMessageContaining("this spike");
    }
}
