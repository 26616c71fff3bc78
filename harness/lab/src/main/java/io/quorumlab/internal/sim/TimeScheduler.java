package io.quorumlab.internal.sim;

import java.util.ArrayDeque;

/** Runs events in order of (time, sequence). All the inputs that a node gets at one instant make one turn. */
public final class TimeScheduler implements EventScheduler {
    private final ArrayDeque<SimProcess> openTurns = new ArrayDeque<>();

    @Override
    public boolean step(EventQueue events) {
        if (events.nextNanos() > events.now() && !openTurns.isEmpty()) {
            openTurns.removeFirst().endTurn();
        } else {
            events.runNext();
        }
        return true;
    }

    @Override
    public void runInput(SimProcess process, Runnable input) {
        input.run();
        if (process.openTurn()) {
            openTurns.add(process);
        }
    }

    /** Whether the next step moves time on. */
    public boolean isIdle(EventQueue events) {
        return events.nextNanos() > events.now() && openTurns.isEmpty();
    }
}
