package io.quorumlab.internal.linearizability;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A value that one key may hold, and the actions that have to do with it. Compared by identity. */
final class RegisterValue {
    /** Appending {@code suffix} to {@code from} gives {@code to}. */
    record Edge(RegisterValue from, Suffix suffix, RegisterValue to) {}

    /** The appends of one string, and what they make of each value. Values not in {@code results} become opaque. */
    record Suffix(List<Action> appends, Map<RegisterValue, RegisterValue> results) {}

    final int id;

    /** The writes and steps that lead here from another value. */
    final List<Action> producers = new ArrayList<>(0);

    /** The steps that start here, reads included. */
    final List<Action> users = new ArrayList<>(0);

    final List<Edge> incoming = new ArrayList<>(0);
    final List<Edge> outgoing = new ArrayList<>(0);

    boolean reachable;

    /** Whether holding this value can help any required step, at once or after further steps and appends. */
    boolean live;

    /** The earliest deadline of a required step from here. */
    int neededBy = Action.NEVER;

    // Counts that the search keeps up to date.
    int producersLeft;
    int requiredUsersLeft;
    int optionalUsersLeft;
    int refusalsLeft;

    /** The last round of {@link Moves} in which a step from here was open. */
    long wantedIn;

    RegisterValue(int id) {
        this.id = id;
    }

    /** How many appends could lead here. One that was pinned to an edge has become a step, and doesn't count. */
    int appendsLeadingHere() {
        int count = 0;
        for (Edge edge : incoming) {
            count += edge.suffix().appends().size();
        }
        return count;
    }
}
