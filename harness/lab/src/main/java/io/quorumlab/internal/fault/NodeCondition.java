package io.quorumlab.internal.fault;

/** A quantity of a machine that faults change. It keeps its value when the node restarts. */
public enum NodeCondition {
    /** What is added to each sync. */
    EXTRA_SYNC_NANOS(0) {
        @Override
        public long delayNanos(double value) {
            return (long) value;
        }
    },

    /** The clock runs at this multiple of true time. */
    CLOCK_RATE(1) {
        /** A clock that is off by more than this can't keep the protocol's timeouts. */
        @Override
        public boolean failsNode(double value) {
            return Math.max(value, 1 / value) > 1.5;
        }
    };

    private final double healthy;

    NodeCondition(double healthy) {
        this.healthy = healthy;
    }

    /** The value on a machine that no fault has touched. */
    public double healthy() {
        return healthy;
    }

    /** How much longer a commit may take at this value, before the wait counts as a stall. */
    public long delayNanos(double value) {
        return 0;
    }

    /** Whether a node with this value is not expected to serve. */
    public boolean failsNode(double value) {
        return false;
    }
}
