package io.quorumlab.internal.check;

import io.quorumlab.api.Nodes;
import io.quorumlab.internal.node.NodeObserver;
import io.quorumlab.spi.Invariant;
import io.quorumlab.spi.Protocol;
import io.quorumlab.spi.Settings;
import java.util.List;

/** The checks that every protocol must pass, and the protocol's own invariants, over one run of one cluster. */
public final class SafetyChecker {
    /** No fault of a trial takes synced data from a folder, so any report of that is wrong. */
    private static final NodeObserver NO_FALSE_ALARM = new NodeObserver() {
        @Override
        public void dataLost(int node, String evidence) {
            throw new Invariant.Broken("false-alarm", Nodes.name(node) + " is said to have lost data: " + evidence);
        }
    };

    private final LogChecker logs;
    private final StateChecker states;

    /**
     * Makes a checker.
     *
     * @param isVirtual whether time stands still while it works; if not, whole states are compared only at the end
     */
    public SafetyChecker(Protocol<?> protocol, Settings settings, boolean isVirtual) {
        this.logs = new LogChecker(protocol, settings);
        this.states = new StateChecker(isVirtual);
    }

    /** The observer for a new life of {@code node}. It throws {@link Invariant.Broken} through the node that breaks a rule. */
    public NodeObserver observe(int node) {
        return NodeObserver.all(List.of(logs.observe(node), states.observe(node), NO_FALSE_ALARM));
    }

    /** The last check, once no node is running a turn. */
    public void finish() {
        states.compareFinalStates();
    }
}
