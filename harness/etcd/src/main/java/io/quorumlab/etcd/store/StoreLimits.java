package io.quorumlab.etcd.store;

import io.quorumlab.api.Bytes;
import io.quorumlab.spi.Encoder;

/**
 * What bounds a store. These decide results, so in a cluster a leader puts its own into the log, and every node follows those.
 * Bytes are those of keys and values, plus 256 for each key and lease.
 *
 * @param stateBytes the present keys and leases
 * @param historyRevisions the latest revisions that can be watched and read
 * @param historyBytes the same, by what their puts wrote
 * @param answerBytes the keys in one result
 * @param scannedKeys the keys and past events that one command's reads and conditions may look at
 */
public record StoreLimits(
        long stateBytes, int historyRevisions, long historyBytes, long answerBytes, long scannedKeys) {
    public static final StoreLimits DEFAULT = new StoreLimits(256 << 20, 50_000, 32 << 20, 4 << 20, 2_000_000);

    public StoreLimits {
        if (stateBytes < 1 || historyRevisions < 1 || historyBytes < 1 || answerBytes < 1 || scannedKeys < 1) {
            throw new IllegalArgumentException("every limit must be above zero");
        }
    }

    StoreLimits withStateBytes(long value) {
        return new StoreLimits(value, historyRevisions, historyBytes, answerBytes, scannedKeys);
    }

    /** The history keeps old values alive, so a quota bounds it too. */
    StoreLimits within(long quotaBytes) {
        long history = Math.min(historyBytes, Math.max(1, quotaBytes / 4));
        return new StoreLimits(Math.min(stateBytes, quotaBytes), historyRevisions, history, answerBytes, scannedKeys);
    }

    Bytes encode() {
        Encoder out = Fields.begin().number(stateBytes).number(historyRevisions).number(historyBytes);
        return out.number(answerBytes).number(scannedKeys).toBytes();
    }

    static StoreLimits decode(Bytes encoded) {
        return Fields.whole(
                encoded, in -> new StoreLimits(in.number(), (int) in.number(), in.number(), in.number(), in.number()));
    }
}
