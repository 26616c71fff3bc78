package io.quorumlab.internal.trial.run;

import io.quorumlab.api.Bytes;
import io.quorumlab.api.Outcome;
import io.quorumlab.api.Scheduler;
import io.quorumlab.internal.trial.Measurements;
import io.quorumlab.spi.Options;
import io.quorumlab.spi.Rng;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * What a trial gives its {@link Actors}.
 *
 * @param options the values of the application's own
 * @param scheduler in true time
 * @param random the same stream for every protocol
 * @param clients makes clients, placed where the workload's are
 */
public record ActorContext(
        Options options, Scheduler scheduler, Rng random, Measurements measurements, Supplier<Connection> clients) {

    /** One client's way to the cluster, across the trial's network. */
    public interface Connection {
        /** Finds the leader and retries, for at most {@code timeoutNanos}. The command is applied at most once. */
        void submit(Bytes command, long timeoutNanos, Consumer<Outcome> callback);

        /** A linearizable read: by read index if the protocol has that, and otherwise through the log. */
        void read(Bytes query, long timeoutNanos, Consumer<Outcome> callback);

        /** Calls the {@link Actors.Sidecar} of each member in turn, once. The request or its reply may be lost without notice. */
        void call(Bytes request, Consumer<Bytes> reply);
    }
}
