/**
 * From trials to figures. A worker reduces each trial to a {@link io.quorumlab.internal.stats.TrialSummary}; a
 * {@link io.quorumlab.internal.stats.Recorder} folds digests in trial order, in constant memory, into
 * {@link io.quorumlab.internal.stats.Results}, from which every report is drawn. {@code docs/method.md} gives the statistics.
 */
@NullMarked
package io.quorumlab.internal.stats;

import org.jspecify.annotations.NullMarked;
