/** Runs one trial on any runtime: starts the nodes, the load and the faults, and checks the result. */
@NullMarked
package io.quorumlab.internal.trial.run;

import org.jspecify.annotations.NullMarked;
