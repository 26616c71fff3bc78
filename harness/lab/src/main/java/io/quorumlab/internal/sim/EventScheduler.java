package io.quorumlab.internal.sim;

/** Makes the two choices that the {@link Kernel} leaves open: which event is next, and when a node's turn ends. */
public interface EventScheduler {
    /** Runs one event or ends one turn. Returns false if it has nothing to run. */
    boolean step(EventQueue events);

    /** Runs {@code input}, and sees to it that {@link SimProcess#endTurn} is called before time moves on. */
    void runInput(SimProcess process, Runnable input);
}
