/** The commands that look for safety violations and explain them. */
@NullMarked
package io.quorumlab.internal.cli.safety;

import org.jspecify.annotations.NullMarked;
