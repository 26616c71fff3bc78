/** HTTP servers beside a node: its health and metrics, and the listener for etcd's API. */
@NullMarked
package io.quorumlab.internal.vertx.http;

import org.jspecify.annotations.NullMarked;
