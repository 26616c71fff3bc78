/** What every part of a trial shares: its plan, clock, view of the cluster, and results. */
@NullMarked
package io.quorumlab.internal.trial;

import org.jspecify.annotations.NullMarked;
