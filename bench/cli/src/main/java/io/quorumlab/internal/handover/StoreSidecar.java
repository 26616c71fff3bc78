package io.quorumlab.internal.handover;

import io.quorumlab.api.Bytes;
import io.quorumlab.api.Scheduler;
import io.quorumlab.etcd.election.Coordinator;
import io.quorumlab.etcd.store.Command;
import io.quorumlab.etcd.store.CoordinationStore;
import io.quorumlab.etcd.store.Event;
import io.quorumlab.etcd.store.KeyRange;
import io.quorumlab.etcd.store.LeaseKeeper;
import io.quorumlab.etcd.store.Watcher;
import io.quorumlab.etcd.store.Watches;
import io.quorumlab.internal.trial.run.ActorContext;
import io.quorumlab.internal.trial.run.Actors;
import java.util.List;
import java.util.function.Consumer;

/** A simulated node's lease keeper and watches: what the etcd server runs beside a real one. */
final class StoreSidecar implements Actors.Sidecar {
    /** As long as an embedded member retries. */
    private static final long SUBMIT_NANOS = 10_000_000_000L;

    private final Scheduler clock;
    private final LeaseKeeper keeper;
    private final Watches watches;

    StoreSidecar(CoordinationStore store, Scheduler clock, ActorContext.Connection cluster) {
        this.clock = clock;
        this.keeper =
                new LeaseKeeper(store, clock, command -> cluster.submit(command.encode(), SUBMIT_NANOS, ended -> {}));
        this.watches = new Watches(store);
        store.onChange(() -> clock.after(0, () -> {
            keeper.advance();
            watches.advance();
        }));
    }

    /** The call for a {@link Coordinator#watch}. */
    static Bytes watch(KeyRange range, long revision) {
        return new Command.Range(range).at(revision).encode();
    }

    @Override
    public void setLeading(boolean leads) {
        keeper.setLeading(leads);
    }

    @Override
    public void onCall(Bytes request, Consumer<Bytes> reply) {
        Command.Range asked = (Command.Range) Command.decode(request);
        Watches.Watch watch = watches.watch(asked.range(), asked.revision() + 1, new Watcher() {
            private boolean hasReplied;

            @Override
            public void onEvents(long revision, List<Event> events) {
                replyOnce();
            }

            @Override
            public void onCompacted(long oldestRevision) {
                replyOnce();
            }

            private void replyOnce() {
                if (!hasReplied) {
                    hasReplied = true;
                    reply.accept(Bytes.EMPTY);
                }
            }
        });
        clock.after(Coordinator.PATIENCE.toNanos(), watch::cancel);
        watches.advance();
    }
}
