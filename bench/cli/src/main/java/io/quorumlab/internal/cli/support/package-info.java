/** What several commands share: exit codes, error messages and common options. */
@NullMarked
package io.quorumlab.internal.cli.support;

import org.jspecify.annotations.NullMarked;
