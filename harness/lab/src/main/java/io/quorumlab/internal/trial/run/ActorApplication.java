package io.quorumlab.internal.trial.run;

import io.quorumlab.spi.Application;

/** An application whose trials have programs with a life of their own, beside its operations. It runs only on the simulator. */
public interface ActorApplication extends Application {
    /** The actors of one trial. Called before any node has started. */
    Actors cast(ActorContext context);
}
