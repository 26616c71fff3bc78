/**
 * Searches for violations in the simulator. A seed draws a whole trial, configuration and faults alike; a trial that
 * fails is shrunk, saved as an experiment file, and told as a story. Nothing here knows any protocol: what there is to
 * aim at is learnt by watching a few runs.
 */
@NullMarked
package io.quorumlab.internal.search;

import org.jspecify.annotations.NullMarked;
