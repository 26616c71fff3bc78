/** The real host: a node's event loop, its links to peers and clients, and its files. */
@NullMarked
package io.quorumlab.internal.vertx.host;

import org.jspecify.annotations.NullMarked;
