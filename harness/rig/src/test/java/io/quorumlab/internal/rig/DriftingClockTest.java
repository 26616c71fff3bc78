package io.quorumlab.internal.rig;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class DriftingClockTest {
    @Test
    void aClockKeepsItsReadingWhenItsRateChanges() {
        DriftingClock clock = new DriftingClock();
        long before = clock.reading();
        clock.setRate(0.5);
        long reading = clock.reading();

        assertThat(reading).isGreaterThanOrEqualTo(before);
        assertThat(clock.trueNanosAt(reading + 1000) - clock.trueNanosAt(reading))
                .isEqualTo(2000);
    }
}
