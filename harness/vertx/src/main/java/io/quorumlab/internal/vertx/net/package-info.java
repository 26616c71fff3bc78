/** Connections: their frames, handshake, TLS and limits. */
@NullMarked
package io.quorumlab.internal.vertx.net;

import org.jspecify.annotations.NullMarked;
