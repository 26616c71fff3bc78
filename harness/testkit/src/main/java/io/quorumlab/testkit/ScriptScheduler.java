package io.quorumlab.testkit;

import io.quorumlab.internal.sim.Event;
import io.quorumlab.internal.sim.EventQueue;
import io.quorumlab.internal.sim.EventQueue.Pending;
import io.quorumlab.internal.sim.EventScheduler;
import io.quorumlab.internal.sim.SimProcess;
import java.util.Comparator;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Runs only what needs no word from the script: disk work, the upkeep of connections, and then the turns that nodes have
 * asked for. It never moves time or delivers a message. Each input is a turn of its own.
 */
record ScriptScheduler(Scenario scenario) implements EventScheduler {
    private static final Comparator<Pending> TIMERS_LAST = Comparator.comparing(
                    (Pending pending) -> pending.event() instanceof Event.Timer)
            .thenComparing(Comparator.naturalOrder());

    static Stream<Pending> localWork(EventQueue events) {
        return events.pending().filter(pending -> !(pending.event() instanceof Event.LooseDelivery));
    }

    @Override
    public boolean step(EventQueue events) {
        Optional<Pending> next = localWork(events)
                .filter(pending -> pending.nanos() <= events.now())
                .min(TIMERS_LAST);
        next.ifPresent(pending -> events.run(pending.event()));
        return next.isPresent();
    }

    @Override
    public void runInput(SimProcess process, Runnable input) {
        scenario.guarded(process.node, () -> {
            input.run();
            process.endTurn();
        });
    }
}
