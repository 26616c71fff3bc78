package io.quorumlab.spi;

import io.quorumlab.api.Bytes;
import org.jspecify.annotations.Nullable;

/**
 * An application's operations as reads and writes of single keys, all absent at first. With it, trials record a history,
 * check that it is linearizable, count stale reads, and read keys back after a safety run. Keys and values are UTF-8 text.
 */
public interface KeyValueView {
    enum Kind {
        GET,
        PUT,
        DELETE,
        APPEND,
        COMPARE_AND_SET
    }

    /**
     * What one command or query does. Null stands for an absent key, and for what the kind has no use for.
     *
     * @param value what is put, appended or set
     * @param expected what a compare-and-set must find
     */
    record Access(
            Kind kind,
            Bytes key,
            @Nullable Bytes value,
            @Nullable Bytes expected) {}

    Access access(Bytes operation);

    /** The value that a get has returned, or null if its key was absent. */
    @Nullable
    Bytes valueOf(Bytes result);

    /** Whether a write took effect, as a compare-and-set may not. */
    boolean tookEffect(Bytes result);

    /** The workload's key with this number, from 0 to below {@link Workload.Keys#count}. */
    Bytes keyAt(int rank);

    /** The query that gets a key. */
    Bytes get(Bytes key);
}
