package io.quorumlab.internal.trial;

import static io.quorumlab.internal.trial.LaggingFollowers.FOR_EVER;
import static org.assertj.core.api.Assertions.assertThat;

import io.quorumlab.api.ReadMode;
import io.quorumlab.internal.sim.Simulator;
import io.quorumlab.internal.spec.TrialSpec;
import io.quorumlab.internal.spec.file.SpecReader;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StallTest {
    private static final long SECOND = 1_000_000_000;

    /** At 20 writes a second, this entry is written about two seconds into a trial. */
    private static final long ENTRY = 40;

    private static TrialSpec spec(String settings) {
        return SpecReader.parse("{nodes: 3, leader: n1, duration: 20s, " + settings + "}", new FixedLeader());
    }

    private static TrialResult run(FixedLeader protocol, TrialSpec spec) {
        TrialResult result = new Simulator().run(TrialPlan.of(protocol, spec, 7));
        assertThat(result.violation()).isNull();
        assertThat(result.undecided()).isNull();
        return result;
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "workload: {rate: 20}",
                "workload: {rate: 20, give-up: 100ms}",
                "workload: {rate: 20}, warmup: 19s",
                "workload: {rate: 40, reads: 50%, read-mode: local}",
                "workload: {rate: 20}, faults: [{at: 1s, flap: n3, period: 300ms}]",
                "workload: {rate: 20}, faults: [{at: 10s, crash: n3}]",
                "workload: {rate: 20}, faults: [{at: 0s, unreliable: {drop: 5%}}]"
            })
    void stuckWritesAreAStall(String settings) {
        Stall stall = run(new LaggingFollowers(ENTRY, FOR_EVER), spec(settings)).stall();
        assertThat(stall.fromNanos()).isBetween(SECOND, 4 * SECOND);
        assertThat(stall).isEqualTo(new Stall(Stall.Operations.WRITES, false, stall.fromNanos(), 20 * SECOND, true));
    }

    @Test
    void refusedReadsAreAStallWhileWritesFlow() {
        TrialSpec spec = spec("workload: {rate: 20, reads: 50%, read-mode: log}");
        TrialSpec unsupported = spec.toBuilder()
                .workload(spec.workload().toBuilder()
                        .readMode(ReadMode.READ_INDEX)
                        .build())
                .build();
        assertThat(run(new FixedLeader(), unsupported).stall().describe()).contains("answered no read from 0.");
    }

    @Test
    void aStallEndsWithTheNextAnswer() {
        Stall stall = run(new LaggingFollowers(ENTRY, 5 * SECOND), spec("workload: {rate: 20, deadline: 1min}"))
                .stall();
        assertThat(stall.unresolved()).isFalse();
        assertThat(stall.lengthNanos()).isBetween(48 * SECOND / 10, 52 * SECOND / 10);
    }

    @Test
    void onlyLateAnswersAreAStallIfTheSameLoadWasServedBeforeAFault() {
        String load = "workload: {rate: 20, deadline: 200ms}, faults: [{at: 1s, pause: n3, for: 100ms}]";
        Stall stall = run(new LaggingFollowers(ENTRY, SECOND), spec(load)).stall();
        assertThat(stall.late()).isTrue();
        assertThat(stall.fromNanos()).isBetween(2 * SECOND, 5 * SECOND);
        assertThat(stall.unresolved()).isTrue();

        assertThat(run(new LaggingFollowers(2, SECOND), spec(load)).stall())
                .as("it never met this deadline")
                .isNull();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "workload: {rate: 0.2}",
                "workload: {rate: 0}",
                "workload: {rate: 5}, faults: [{at: 1s, pause: [n2, n3], for: 10s}]",
                "workload: {rate: 5}, faults: [{at: 1s, crash: n1}]",
                "workload: {rate: 5}, faults: [{at: 1s, cut-one-way: [[n1, n2], [n1, n3]]}]",
                "workload: {rate: 5, beside: n3}, faults: [{at: 1s, isolate: n3}]",
                "workload: {rate: 5}, faults: [{at: 1s, unreliable: {drop: 100%}}]",
                "workload: {rate: 5}, faults: [{at: 1s, slow-disk: all, by: 3s}]",
                "workload: {rate: 5}, faults: [{at: 1s, slow-disk: all, by: 8s, for: 1s}]",
                "workload: {rate: 5, deadline: 100ms}, faults: [{at: 2s, slow-disk: all, by: 400ms}]",
                "workload: {outstanding: 1, value-size: 100kB}, network: {bandwidth: 200kbit/s},"
                        + " timing: {election: 5s..6s, heartbeat: 4.5s}",
                "workload: {outstanding: 1}, network: {delay: 1s}"
            })
    void whatTheFaultsOrSettingsExplainIsNoStall(String settings) {
        TrialResult result = run(new FixedLeader(), spec(settings));
        assertThat(result.stall()).isNull();
    }

    @Test
    void aLongTimeoutExplainsALongSilence() {
        String load = "workload: {rate: 20, deadline: 1min}, timing: {election: 1s..2s}";
        assertThat(run(new LaggingFollowers(ENTRY, 5 * SECOND), spec(load)).stall())
                .isNull();
    }

    @Test
    void idleTimeCountsAsAGapThoughNotAsAStall() {
        TrialResult result = run(new FixedLeader(), spec("workload: {rate: 0.2}"));
        assertThat(result.metrics().get(Metrics.AVAILABILITY).values()).containsExactly(1);
        assertThat(result.metrics().get(Metrics.GAP_MS).values()[0]).isGreaterThan(4000);
    }
}
