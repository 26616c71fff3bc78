/** The entry point of the command line. The packages below hold the commands, by subject. */
@NullMarked
package io.quorumlab.internal.cli;

import org.jspecify.annotations.NullMarked;
