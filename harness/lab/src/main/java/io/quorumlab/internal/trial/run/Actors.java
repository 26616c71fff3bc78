package io.quorumlab.internal.trial.run;

import io.quorumlab.api.Bytes;
import io.quorumlab.api.Scheduler;
import io.quorumlab.api.StateMachine;
import io.quorumlab.spi.Invariant;
import java.util.function.Consumer;

/**
 * What an {@link ActorApplication} runs in one trial: clients that react to answers, and a sidecar in each node's process. An
 * {@link Invariant.Broken} thrown from any of their actions ends the trial as a violation.
 */
public interface Actors {
    /**
     * A node starts or restarts.
     *
     * @param machine its state machine, as recovered
     * @param clock the node's own: it drifts, pauses and dies with the node
     * @param cluster a connection from that node
     */
    Sidecar attach(StateMachine machine, Scheduler clock, ActorContext.Connection cluster);

    /** The trial's clock reads zero. */
    void start();

    /** The trial is over, and this is the last chance to measure. */
    void finish();

    /** The part of an application that isn't replicated. It is called between its node's turns. */
    interface Sidecar {
        void setLeading(boolean leads);

        /** From {@link ActorContext.Connection#call}. It may reply once, at any time. */
        void onCall(Bytes request, Consumer<Bytes> reply);
    }
}
