package io.quorumlab.internal.check;

import io.quorumlab.spi.Entry;
import java.util.Arrays;

/** A fingerprint for each log index; 0 where there is none. */
final class EntryHashes {
    private long[] byIndex = new long[64];
    private long lastIndex;

    /** Of an entry's value, whatever its stamp. Never 0. */
    static long of(Entry entry) {
        long kind = switch (entry.kind()) {
            case COMMANDS -> 1;
            case NOOP -> 2;
            case MEMBERSHIP -> 3;
        };
        return (long) entry.payload().crc32c() << Integer.SIZE
                | (long) entry.payload().length() << 2
                | kind;
    }

    long lastIndex() {
        return lastIndex;
    }

    long get(long index) {
        return index <= lastIndex ? byIndex[(int) index] : 0;
    }

    void set(long index, long fingerprint) {
        if (index >= byIndex.length) {
            byIndex = Arrays.copyOf(byIndex, Math.toIntExact(2 * index));
        }
        byIndex[(int) index] = fingerprint;
        lastIndex = Math.max(lastIndex, index);
    }

    void truncateFrom(long index) {
        while (lastIndex >= index) {
            byIndex[(int) lastIndex--] = 0;
        }
    }
}
