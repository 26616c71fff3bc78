package io.quorumlab.kv;

import io.quorumlab.api.Bytes;
import io.quorumlab.spi.Decoder;
import org.jspecify.annotations.Nullable;

/** An operation on one key. A null value stands for an absent key. */
public sealed interface KvCommand {
    Bytes key();

    /** The only query. Its result is read with {@link #valueOf}. */
    record Get(Bytes key) implements KvCommand {}

    record Put(Bytes key, Bytes value) implements KvCommand {}

    record Delete(Bytes key) implements KvCommand {}

    /** Appending to an absent key creates it. One that would take a value past 8 MiB is refused. */
    record Append(Bytes key, Bytes suffix) implements KvCommand {}

    /** Its result is read with {@link #tookEffect}. */
    record CompareAndSet(
            Bytes key, @Nullable Bytes expected, @Nullable Bytes value) implements KvCommand {}

    default Bytes encode() {
        return KvCodec.encode(this);
    }

    /**
     * Reads what {@link #encode} wrote.
     *
     * @throws MalformedException if it is something else
     */
    static KvCommand decode(Bytes encoded) {
        return KvCodec.decode(encoded);
    }

    /** The value in the result of a {@link Get}. */
    static @Nullable Bytes valueOf(Bytes result) {
        return KvCodec.value(new Decoder(result));
    }

    /** Whether a write's result says that it took effect: not so for a refused compare-and-set or a malformed command. */
    static boolean tookEffect(Bytes result) {
        return result.equals(KvCodec.YES);
    }
}
