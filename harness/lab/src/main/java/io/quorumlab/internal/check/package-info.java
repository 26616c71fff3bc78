/**
 * The checks that run throughout a trial. They watch nodes from the outside, through
 * {@link io.quorumlab.internal.node.NodeObserver}, and report by throwing {@link io.quorumlab.spi.Invariant.Broken}.
 */
@NullMarked
package io.quorumlab.internal.check;

import org.jspecify.annotations.NullMarked;
