package io.quorumlab.internal.trial;

import java.util.List;

/**
 * The course of one trial, on its clock.
 *
 * @param acknowledged operations acknowledged in each successive stretch of {@code stepNanos}
 */
public record Timeline(long stepNanos, List<Integer> acknowledged, List<Leader> leaders, List<Struck> faults) {
    /** A node began to lead; one that led when the clock started is at 0. */
    public record Leader(long atNanos, int node, long epoch) {}

    /**
     * A fault that took effect, or the undoing of one.
     *
     * @param step its position in the plan
     * @param what with roles resolved, such as {@code crash [n2]}
     */
    public record Struck(long atNanos, int step, String what) {}
}
