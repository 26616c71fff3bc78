/** The commands that run, use and inspect the nodes of a real cluster. */
@NullMarked
package io.quorumlab.internal.cli.cluster;

import org.jspecify.annotations.NullMarked;
