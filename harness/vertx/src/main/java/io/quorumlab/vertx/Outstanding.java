package io.quorumlab.vertx;

import io.quorumlab.api.Outcome;
import java.util.function.Consumer;

/** The operations that await an outcome, so that closing can give each one. Used on one event loop only. */
final class Outstanding {
    /** A ring through the operations themselves: a hash set would cost each an identity hash and an entry. */
    private final Link ring = new Link();

    private static class Link {
        Link previous = this;
        Link next = this;
    }

    /** Once added, it passes on the first outcome that it is given, and ignores any other. */
    abstract static class Operation extends Link implements Consumer<Outcome> {
        private final boolean isRead;

        Operation(boolean isRead) {
            this.isRead = isRead;
        }

        abstract void end(Outcome outcome);

        @Override
        public final void accept(Outcome outcome) {
            if (next != this) {
                previous.next = next;
                next.previous = previous;
                previous = this;
                next = this;
                end(outcome);
            }
        }
    }

    void add(Operation operation) {
        operation.previous = ring.previous;
        operation.next = ring;
        ring.previous.next = operation;
        ring.previous = operation;
    }

    /** Ends them all, oldest first. A write may still take effect. */
    void abandon(String reason) {
        while (ring.next instanceof Operation oldest) {
            oldest.accept(oldest.isRead ? new Outcome.NotDone(reason) : new Outcome.Unknown(reason));
        }
    }
}
