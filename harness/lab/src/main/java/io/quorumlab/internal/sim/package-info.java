/**
 * The deterministic host. Events run in order of (time, sequence), and each node, link and disk has its own random
 * stream, so a seed gives the same run on any machine and a change to one part disturbs little else.
 */
@NullMarked
package io.quorumlab.internal.sim;

import org.jspecify.annotations.NullMarked;
