/** Strikes a trial's cluster with the faults of its plan, and undoes them. */
@NullMarked
package io.quorumlab.internal.trial.inject;

import org.jspecify.annotations.NullMarked;
