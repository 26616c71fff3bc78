package io.quorumlab.internal.trial.run;

import io.quorumlab.spi.Application;

/** An application whose trials also run clients that react to their answers. It runs only on the simulator. */
public interface ActorApplication extends Application {
    /** The actors of one trial. Called before any node has started. */
    Actors actors(ActorContext context);
}
