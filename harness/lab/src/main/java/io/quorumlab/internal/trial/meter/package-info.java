/** Measures a trial by watching its nodes from the outside. */
@NullMarked
package io.quorumlab.internal.trial.meter;

import org.jspecify.annotations.NullMarked;
