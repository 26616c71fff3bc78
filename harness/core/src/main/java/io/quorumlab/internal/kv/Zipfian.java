package io.quorumlab.internal.kv;

import io.quorumlab.spi.Rng;
import java.util.Arrays;

/** A plain Zipf law: the chance of a key is proportional to 1 / rank^skew, and key 0 is the hottest. */
final class Zipfian implements KeyChooser {
    private final double[] cumulative;

    Zipfian(int count, double skew) {
        cumulative = new double[count];
        double sum = 0;
        for (int rank = 0; rank < count; rank++) {
            sum += StrictMath.pow(rank + 1, -skew);
            cumulative[rank] = sum;
        }
    }

    @Override
    public int draw(Rng random) {
        int found = Arrays.binarySearch(cumulative, random.nextDouble() * cumulative[cumulative.length - 1]);
        return found >= 0 ? found : -found - 1;
    }
}
