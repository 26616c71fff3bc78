package io.quorumlab.internal.vertx;

import io.quorumlab.api.Bytes;
import io.quorumlab.api.StateMachine;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;

/** Adds up the numbers that it is sent. It throws on anything else, so that a test can stop a node. */
public final class Counter implements StateMachine {
    private long total;

    @Override
    public Bytes apply(Bytes command) {
        total += Long.parseLong(command.asUtf8());
        return query(Bytes.EMPTY);
    }

    @Override
    public Bytes query(Bytes query) {
        return Bytes.utf8(Long.toString(total));
    }

    @Override
    public Capture capture() {
        long frozen = total;
        return out -> new DataOutputStream(out).writeLong(frozen);
    }

    @Override
    public void restore(InputStream in) throws IOException {
        total = new DataInputStream(in).readLong();
    }
}
