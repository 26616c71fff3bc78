package io.quorumlab.internal.kv;

import io.quorumlab.spi.Rng;

/**
 * YCSB's {@code zipfian}: a rank is drawn from a Zipf law over ten billion items, and hashed onto the keys. The long tail
 * thus spreads over all keys, and the hottest gets about 3.8% however many there are.
 */
final class ScrambledZipfian implements KeyChooser {
    private static final double RANKS = 1e10;
    private static final double THETA = 0.99;

    /** The sum of 1 / rank^THETA over all ranks, and over the first two. */
    private static final double ZETA = 26.46902820178302;

    private static final double ZETA_2 = 1 + StrictMath.pow(2, -THETA);
    private static final double ETA = (1 - StrictMath.pow(2 / RANKS, 1 - THETA)) / (1 - ZETA_2 / ZETA);

    private static final long FNV_OFFSET_BASIS = 0xcbf29ce484222325L;
    private static final long FNV_PRIME = 0x100000001b3L;

    private final int count;

    ScrambledZipfian(int count) {
        this.count = count;
    }

    @Override
    public int draw(Rng random) {
        return (int) Math.abs(fnv1a(rank(random.nextDouble())) % count);
    }

    /** The approximation of Gray and others, "Quickly generating billion-record synthetic databases" (1994). */
    private static long rank(double uniform) {
        if (uniform * ZETA < ZETA_2) {
            return uniform * ZETA < 1 ? 0 : 1;
        }
        return (long) (RANKS * StrictMath.pow(1 - ETA * (1 - uniform), 1 / (1 - THETA)));
    }

    private static long fnv1a(long rank) {
        long hash = FNV_OFFSET_BASIS;
        for (int shift = 0; shift < Long.SIZE; shift += Byte.SIZE) {
            hash = (hash ^ ((rank >>> shift) & 0xff)) * FNV_PRIME;
        }
        return hash;
    }
}
