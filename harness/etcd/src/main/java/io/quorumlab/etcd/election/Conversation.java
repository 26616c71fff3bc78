package io.quorumlab.etcd.election;

import io.quorumlab.etcd.store.Command;
import io.quorumlab.etcd.store.Failure;
import io.quorumlab.etcd.store.KeyRange;
import io.quorumlab.etcd.store.Result;
import java.util.function.Consumer;
import java.util.function.ObjLongConsumer;

/** Requests, watches and timers that are repeated until they are answered, and that all end together. */
final class Conversation {
    private static final long RETRY_NANOS = 100_000_000;

    private final Coordinator store;
    private final Consumer<Failure> refused;
    private boolean isOpen = true;

    Conversation(Coordinator store, Consumer<Failure> refused) {
        this.store = store;
        this.refused = refused;
    }

    /** The command may take effect more than once. {@code answer} is also told when the answered attempt was sent. */
    <R extends Result> void ask(Command command, Class<R> type, ObjLongConsumer<R> answer) {
        long sentAt = store.now();
        store.send(
                command,
                result -> {
                    if (isOpen && result instanceof Result.Failed failed) {
                        refused.accept(failed.failure());
                    } else if (isOpen) {
                        answer.accept(type.cast(result), sentAt);
                    }
                },
                () -> after(RETRY_NANOS, () -> ask(command, type, answer)));
    }

    /** Calls back once. It moves from node to node, since a dead or isolated one is as silent as a range that doesn't change. */
    void awaitChange(KeyRange range, long revision, Runnable changed) {
        new Runnable() {
            private boolean hasChanged;

            @Override
            public void run() {
                if (!hasChanged) {
                    store.watch(range, revision, this::fire);
                    after(Coordinator.PATIENCE.toNanos(), this);
                }
            }

            private void fire() {
                if (isOpen && !hasChanged) {
                    hasChanged = true;
                    changed.run();
                }
            }
        }.run();
    }

    void after(long delayNanos, Runnable action) {
        store.after(delayNanos, () -> {
            if (isOpen) {
                action.run();
            }
        });
    }

    void close() {
        isOpen = false;
    }
}
