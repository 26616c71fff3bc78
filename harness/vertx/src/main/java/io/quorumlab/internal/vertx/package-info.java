/** What all code on Vert.x shares. {@code io.quorumlab.vertx.MemberSetup} puts a node together from the packages below. */
@NullMarked
package io.quorumlab.internal.vertx;

import org.jspecify.annotations.NullMarked;
