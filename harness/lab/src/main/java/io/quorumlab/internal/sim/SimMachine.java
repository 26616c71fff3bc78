package io.quorumlab.internal.sim;

/**
 * The hardware that a node runs on, which outlives the node's processes. Its network card is its end of each {@link
 * SimLink}.
 *
 * @param messageCostNanos the processor time that a message or a request takes
 */
public record SimMachine(SimClock clock, SimDisk disk, long messageCostNanos) {}
