/** Settings as YAML files and flags have them: a tree of values that know their lines, their units, and a node's keys. */
@NullMarked
package io.quorumlab.internal.config;

import org.jspecify.annotations.NullMarked;
