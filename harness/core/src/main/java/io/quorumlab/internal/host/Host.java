package io.quorumlab.internal.host;

import io.quorumlab.api.Bytes;

/**
 * What a node runs on, for one life of its process. The host calls its {@link HostListener} from one thread, and is called
 * only from within those calls.
 */
public interface Host {
    /** The monotonic clock, in nanoseconds. */
    long now();

    /** Asks for a turn once the clock reaches {@code nanos}. Only the earliest request is kept, until it is served. */
    void wakeAt(long nanos);

    /** Queues a frame on the open connection to {@code peer}. It leaves by the end of the turn, or is lost in a break. */
    void send(int peer, Bytes frame);

    Disk disk();
}
