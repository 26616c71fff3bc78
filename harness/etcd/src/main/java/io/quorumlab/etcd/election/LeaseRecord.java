package io.quorumlab.etcd.election;

import io.quorumlab.api.Bytes;
import io.quorumlab.etcd.store.KeyValue;
import io.quorumlab.spi.Decoder;
import io.quorumlab.spi.Encoder;
import io.quorumlab.spi.MalformedException;
import java.util.Optional;

/**
 * The fields of Kubernetes' Lease that decide anything. It has no {@code renewTime}: candidates only ask whether that has
 * changed, which the key's revision tells.
 *
 * @param holderIdentity 0 once it is released
 * @param leaseTransitions the fencing token, which grows by one with each term
 */
record LeaseRecord(long holderIdentity, long leaseDurationNanos, long leaseTransitions, Bytes value) {
    static final LeaseRecord UNUSED = new LeaseRecord(0, 0, 0, Bytes.EMPTY);

    private static final int FORMAT = 1;

    /**
     * Empty if the key holds something else. Terms count from the key's creation revision. Each term takes a revision, so tokens go
     * on growing even if the record is deleted and made again.
     */
    static Optional<LeaseRecord> decode(KeyValue pair) {
        try {
            Decoder in = new Decoder(pair.value());
            int format = in.tag();
            LeaseRecord read =
                    new LeaseRecord(in.number(), in.number(), Math.max(in.number(), pair.createRevision()), in.bytes());
            in.expectEnd();
            return format == FORMAT ? Optional.of(read) : Optional.empty();
        } catch (MalformedException e) {
            return Optional.empty();
        }
    }

    Bytes encode() {
        return new Encoder()
                .tag(FORMAT)
                .number(holderIdentity)
                .number(leaseDurationNanos)
                .number(leaseTransitions)
                .bytes(value)
                .toBytes();
    }

    boolean isHeld() {
        return holderIdentity != 0;
    }

    LeaseRecord with(Bytes proclaimed) {
        return new LeaseRecord(holderIdentity, leaseDurationNanos, leaseTransitions, proclaimed);
    }

    LeaseRecord released() {
        return new LeaseRecord(0, 0, leaseTransitions, Bytes.EMPTY);
    }
}
