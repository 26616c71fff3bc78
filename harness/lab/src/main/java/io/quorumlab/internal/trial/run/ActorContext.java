package io.quorumlab.internal.trial.run;

import io.quorumlab.api.Bytes;
import io.quorumlab.api.Outcome;
import io.quorumlab.api.Scheduler;
import io.quorumlab.spi.Application;
import io.quorumlab.spi.Metric;
import io.quorumlab.spi.Options;
import io.quorumlab.spi.Rng;
import java.util.function.Consumer;

/** What a trial gives its {@link Actors}. */
public interface ActorContext {
    /** The values of {@link Application#options}. */
    Options options();

    /** True time. */
    Scheduler scheduler();

    /** The same stream for every protocol. */
    Rng random();

    /** A new client, placed where the workload's are. */
    Connection connect();

    void measure(Metric metric, double value);

    /** Counts a measurement that began and never finished. */
    void censor(Metric metric);

    /** One client's way to the cluster, across the trial's network. */
    interface Connection {
        /** Finds the leader and retries, for at most {@code timeoutNanos}. The command is applied at most once. */
        void submit(Bytes command, long timeoutNanos, Consumer<Outcome> callback);

        /** A linearizable read: by read index if the protocol has that, and otherwise through the log. */
        void read(Bytes query, long timeoutNanos, Consumer<Outcome> callback);

        /** Calls the {@link Actors.Sidecar} of each member in turn, once. The request or its reply may be lost without notice. */
        void call(Bytes request, Consumer<Bytes> reply);
    }
}
