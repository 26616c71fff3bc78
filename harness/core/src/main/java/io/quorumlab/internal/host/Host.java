package io.quorumlab.internal.host;

import io.quorumlab.api.Bytes;

/**
 * What a node runs on, for one life of its process. The host calls its {@link HostListener} from one thread, and is called
 * only from within those calls.
 */
public interface Host {
    /** The longest frame on any connection. */
    int MAX_FRAME_BYTES = 32 << 20;

    /** With more than this unsent, the next frame breaks the connection. */
    int MAX_BACKLOG_BYTES = 32 << 20;

    static boolean overflows(long backlogBytes, int frameBytes) {
        return backlogBytes > MAX_BACKLOG_BYTES || frameBytes > MAX_FRAME_BYTES;
    }

    /** What {@link #send} requires of a frame. */
    static void checkMessage(Bytes frame) {
        if (frame.isEmpty() || frame.length() > MAX_FRAME_BYTES) {
            throw new IllegalArgumentException(
                    "a message must be from 1 to " + MAX_FRAME_BYTES + " bytes, not " + frame.length());
        }
    }

    /** The monotonic clock, in nanoseconds. */
    long now();

    /** Asks for a turn once the clock reaches {@code nanos}. Only the earliest request is kept, until it is served. */
    void wakeAt(long nanos);

    /** Queues a frame on the open connection to {@code peer}. It leaves by the end of the turn, or is lost in a break. */
    void send(int peer, Bytes frame);

    Disk disk();
}
