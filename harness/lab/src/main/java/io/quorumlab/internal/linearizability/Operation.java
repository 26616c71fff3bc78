package io.quorumlab.internal.linearizability;

import org.jspecify.annotations.Nullable;

/** What a client asks of one key. A null value means that the key is absent. */
public sealed interface Operation {
    Operation GET = new Get();
    Operation DELETE = new Delete();

    record Get() implements Operation {}

    record Put(String value) implements Operation {}

    record Delete() implements Operation {}

    /** Appending to an absent key creates it. */
    record Append(String suffix) implements Operation {}

    record CompareAndSet(
            @Nullable String expected, @Nullable String value) implements Operation {}
}
