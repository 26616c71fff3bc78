/**
 * The real host: an event loop for each node, TCP between them, and files with real syncs.
 *
 * <p>An application's node is put together in {@link io.quorumlab.internal.vertx.MemberSetup}.
 */
@NullMarked
package io.quorumlab.internal.vertx;

import org.jspecify.annotations.NullMarked;
