package io.quorumlab.vertx;

import io.quorumlab.api.Bytes;
import io.quorumlab.api.StateMachine;
import java.io.InputStream;

/** Takes any command, and keeps nothing. */
record Indifferent(String applicationName, Capture capture) implements StateMachine {
    Indifferent(String applicationName) {
        this(applicationName, out -> {});
    }

    @Override
    public Bytes apply(Bytes command) {
        return Bytes.EMPTY;
    }

    @Override
    public Bytes query(Bytes query) {
        return Bytes.EMPTY;
    }

    @Override
    public void restore(InputStream in) {}
}
