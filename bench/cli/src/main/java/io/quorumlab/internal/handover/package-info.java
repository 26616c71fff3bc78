/**
 * The election recipes on the simulator: services contend, the holder meets a mishap, and an outside resource takes their writes.
 * Experiments choose it with {@code workload.application: election}.
 */
@NullMarked
package io.quorumlab.internal.handover;

import org.jspecify.annotations.NullMarked;
