/** The faults that an experiment or a bug hunt may inject, as plain data. */
@NullMarked
package io.quorumlab.internal.fault;

import org.jspecify.annotations.NullMarked;
