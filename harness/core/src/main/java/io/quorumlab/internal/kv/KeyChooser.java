package io.quorumlab.internal.kv;

import io.quorumlab.spi.Rng;
import io.quorumlab.spi.Workload;

/** Draws the number of an operation's key, from 0. */
public interface KeyChooser {
    int draw(Rng random);

    static KeyChooser of(Workload.Keys keys) {
        if (!keys.zipfian()) {
            return random -> random.below(keys.count());
        }
        return keys.skew().isPresent()
                ? new Zipfian(keys.count(), keys.skew().getAsDouble())
                : new ScrambledZipfian(keys.count());
    }
}
