/** The clients of a trial, and what they see. */
@NullMarked
package io.quorumlab.internal.trial.load;

import org.jspecify.annotations.NullMarked;
