/** Trials on real sockets, files and processes. Faults come from outside the host: a proxy, a breakable folder and a clock. */
@NullMarked
package io.quorumlab.internal.rig;

import org.jspecify.annotations.NullMarked;
