package io.quorumlab.internal.node;

import io.quorumlab.api.Bytes;
import io.quorumlab.spi.Decoder;
import io.quorumlab.spi.Encoder;
import org.jspecify.annotations.Nullable;

/**
 * The results that one client may still ask for again. A highest sequence number would not do: a client pipelines, and
 * a failover can keep its sixth request and lose its fifth.
 */
final class SessionResults {
    /** The most sequence numbers from a client's oldest open write to its newest. */
    static final int MAX_SPAN = 1 << 16;

    /** What a result is charged beyond its bytes, for the objects that hold it. */
    private static final int RESULT_OVERHEAD_BYTES = 56;

    private long resultBytes;
    private long floor;
    private long ceiling;
    private @Nullable Bytes[] results = new Bytes[4];

    /** Whether the client has stopped waiting for this sequence number, so that it must never be applied now. */
    boolean isBelowFloor(long sequence) {
        return sequence < floor;
    }

    void raiseFloor(long newFloor) {
        for (long sequence = floor; sequence < Math.min(newFloor, ceiling); sequence++) {
            resultBytes -= weight(results[slot(sequence)]);
            results[slot(sequence)] = null;
        }
        floor = Math.max(floor, newFloor);
        ceiling = Math.max(ceiling, floor);
    }

    @Nullable
    Bytes result(long sequence) {
        return sequence >= floor && sequence < ceiling ? results[slot(sequence)] : null;
    }

    void remember(long sequence, Bytes result) {
        if (sequence - floor >= results.length) {
            @Nullable Bytes[] larger = new Bytes[Integer.highestOneBit((int) (sequence - floor)) * 2];
            for (long kept = floor; kept < ceiling; kept++) {
                larger[(int) (kept & (larger.length - 1))] = results[slot(kept)];
            }
            results = larger;
        }
        resultBytes += weight(result) - weight(results[slot(sequence)]);
        results[slot(sequence)] = result;
        ceiling = Math.max(ceiling, sequence + 1);
    }

    long resultBytes() {
        return resultBytes;
    }

    void encode(Encoder out) {
        out.number(floor).number(ceiling - floor);
        for (long sequence = floor; sequence < ceiling; sequence++) {
            Bytes result = result(sequence);
            out.flag(result != null);
            if (result != null) {
                out.bytes(result);
            }
        }
    }

    static SessionResults decode(Decoder in) {
        SessionResults session = new SessionResults();
        session.raiseFloor(in.number());
        int span = in.count();
        for (int i = 0; i < span; i++) {
            if (in.flag()) {
                session.remember(session.floor + i, in.bytes().compact());
            }
        }
        return session;
    }

    private static long weight(@Nullable Bytes result) {
        return result == null ? 0 : (long) RESULT_OVERHEAD_BYTES + result.length();
    }

    private int slot(long sequence) {
        return (int) (sequence & (results.length - 1));
    }
}
