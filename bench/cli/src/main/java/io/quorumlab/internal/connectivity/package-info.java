/**
 * Partial connectivity: the {@link io.quorumlab.internal.connectivity.LinkGraph}s that failed links can leave, and the
 * {@link io.quorumlab.internal.connectivity.AvailabilityClass} of a cluster on one.
 */
@NullMarked
package io.quorumlab.internal.connectivity;

import org.jspecify.annotations.NullMarked;
