/** What saved results show, as findings, tables and text for a terminal. Nothing here runs a trial. */
@NullMarked
package io.quorumlab.internal.report;

import org.jspecify.annotations.NullMarked;
