/** The description of one trial, as plain data: everything but the protocol and the seed. */
@NullMarked
package io.quorumlab.internal.spec;

import org.jspecify.annotations.NullMarked;
