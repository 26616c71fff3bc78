package io.quorumlab.internal.storage;

import io.quorumlab.api.Bytes;
import java.nio.ByteBuffer;
import java.util.Optional;

/** Says that the log is durable through the frame with this sequence number, in this segment. */
record SyncMark(long segment, long sequence) {
    static final SyncMark NONE = new SyncMark(0, 0);
    static final int BYTES = 2 * Long.BYTES + Integer.BYTES;

    /** Empty unless {@link #encode} wrote these bytes. */
    static Optional<SyncMark> decode(Bytes stored) {
        return RecordFile.verified(stored)
                .filter(body -> stored.length() == BYTES)
                .map(Bytes::buffer)
                .map(body -> new SyncMark(body.getLong(), body.getLong()));
    }

    Bytes encode() {
        ByteBuffer stored = ByteBuffer.allocate(BYTES).putLong(segment).putLong(sequence);
        stored.putInt(Bytes.wrap(stored.array(), 0, stored.position()).crc32c());
        return Bytes.wrap(stored.array());
    }

    /** Recovery can repeat a frame in the next segment, so the sequence alone doesn't order marks. */
    boolean isBefore(SyncMark other) {
        return sequence < other.sequence || (sequence == other.sequence && segment < other.segment);
    }
}
