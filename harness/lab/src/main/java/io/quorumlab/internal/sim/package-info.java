/**
 * The deterministic host. A {@link io.quorumlab.internal.sim.Kernel} holds typed events, and a scheduler picks the next.
 * Each node, link and disk has its own random stream, so a seed gives the same run on any machine and a change to one
 * part disturbs little else.
 */
@NullMarked
package io.quorumlab.internal.sim;

import org.jspecify.annotations.NullMarked;
