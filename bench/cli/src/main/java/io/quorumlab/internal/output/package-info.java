/** Writing files into users' folders without replacing what other work left there. */
@NullMarked
package io.quorumlab.internal.output;

import org.jspecify.annotations.NullMarked;
