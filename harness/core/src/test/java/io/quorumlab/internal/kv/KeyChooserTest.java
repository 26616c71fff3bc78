package io.quorumlab.internal.kv;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.quorumlab.spi.Rng;
import io.quorumlab.spi.Workload;
import java.util.Arrays;
import java.util.OptionalDouble;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class KeyChooserTest {
    private static final int KEYS = 1000;
    private static final int DRAWS = 200_000;

    /** The keys and their shares are those of ten million draws from YCSB 0.17's ScrambledZipfianGenerator. */
    @Test
    void zipfianKeysAreThoseOfYcsb() {
        double[] shares = shares(new Workload.Keys(KEYS, true));

        assertThat(shares[211]).isCloseTo(0.0388, within(0.001));
        assertThat(shares[620]).isCloseTo(0.0202, within(0.001));
        assertThat(shares[393]).isCloseTo(0.0165, within(0.001));
        assertThat(Arrays.stream(shares).min().orElseThrow()).isGreaterThan(0.0004);
    }

    /** The sum is that of 1 / k^skew for k up to 1,000. */
    @ParameterizedTest
    @CsvSource({"0, 1000", "0.9, 10.524", "0.99, 7.729", "2, 1.644"})
    void aSkewGivesAPlainZipfLaw(double skew, double sum) {
        double[] shares = shares(new Workload.Keys(KEYS, true, OptionalDouble.of(skew)));

        assertThat(shares[0]).isCloseTo(1 / sum, within(0.003));
        assertThat(shares[1]).isCloseTo(Math.pow(2, -skew) / sum, within(0.003));
    }

    private static double[] shares(Workload.Keys keys) {
        KeyChooser chooser = KeyChooser.of(keys);
        Rng random = new Rng(1);
        double[] shares = new double[KEYS];
        for (int i = 0; i < DRAWS; i++) {
            shares[chooser.draw(random)] += 1.0 / DRAWS;
        }
        return shares;
    }
}
