package io.quorumlab.internal.fault;

/** A quantity of one direction of a link that faults change. It is 0 on a healthy link. */
public enum LinkCondition {
    /** The chance that a message is dropped. */
    DROP,
    /** The chance that a message arrives twice. */
    DUPLICATE,
    /** The chance that a message arrives out of order. */
    REORDER;

    /** How much longer a commit may take at this value, before the wait counts as a stall. */
    public long delayNanos(double value) {
        return 0;
    }
}
