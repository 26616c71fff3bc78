/** The commands that run experiments or read their results, and the checks on their output folders. */
@NullMarked
package io.quorumlab.internal.cli.experiment;

import org.jspecify.annotations.NullMarked;
