package io.quorumlab.internal.client;

import io.quorumlab.api.Outcome;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** One operation, through all its sendings. */
final class ClientCall {
    final long id;
    final Supplier<Request> request;
    final long giveUpAt;
    private final Consumer<Outcome> callback;

    /** Ends or repeats a write whose session has been evicted. */
    Runnable onSessionExpired = () -> fail("the session expired");

    /** Sendings that may have had an effect: the unanswered, and those answered in doubt. */
    int doubts;

    /** How often its route has sent it, probes aside. */
    int sendings;

    long sentAt;

    /** The place of its last sending among all those of its route. */
    long order;

    ClientCall(long id, Supplier<Request> request, long giveUpAt, Consumer<Outcome> callback) {
        this.id = id;
        this.request = request;
        this.giveUpAt = giveUpAt;
        this.callback = callback;
    }

    void end(Outcome outcome) {
        callback.accept(outcome);
    }

    void fail(String reason) {
        boolean mayTakeEffect = doubts > 0 && !(request.get() instanceof Request.Read);
        end(mayTakeEffect ? new Outcome.Unknown(reason) : new Outcome.NotDone(reason));
    }
}
