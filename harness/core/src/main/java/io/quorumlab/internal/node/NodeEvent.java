package io.quorumlab.internal.node;

/** The tags between an {@link EventWriter} and its reader. Both ends run the same build, and nothing is stored. */
enum NodeEvent {
    BASE,
    FOUND,
    RECOVERED,
    WRITING,
    WROTE,
    SYNCED,
    SENT,
    SENT_AGAIN,
    CAMPAIGNING,
    LEADING,
    FOLLOWING,
    COMMITTED,
    APPLIED,
    REACHED,
    CHECKPOINTED,
    PROPOSED,
    WRITE_ARRIVED,
    WRITE_COMMITTED,
    READ_ARRIVED,
    READ_ANSWERED,
    MARKED,
    MEASURED,
    DATA_LOST,
    TURN_ENDED
}
