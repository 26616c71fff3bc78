package io.quorumlab.etcd.election;

import io.quorumlab.api.Bytes;
import io.quorumlab.etcd.store.Command;
import io.quorumlab.etcd.store.Command.Range;
import io.quorumlab.etcd.store.Compare;
import io.quorumlab.etcd.store.KeyRange;
import io.quorumlab.etcd.store.KeyValue;
import io.quorumlab.etcd.store.Result;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.ObjLongConsumer;

/** The election of client-go's {@code leaderelection} package. It uses neither the store's leases nor its watches. */
record KubernetesRecipe(Bytes name, long leaseDurationNanos, long renewDeadlineNanos, long retryPeriodNanos)
        implements Recipe {
    /** A waiter sleeps for the retry period, and for up to this many more. */
    private static final double JITTER_FACTOR = 1.2;

    KubernetesRecipe {
        if (leaseDurationNanos <= renewDeadlineNanos
                || renewDeadlineNanos <= JITTER_FACTOR * (double) retryPeriodNanos) {
            throw new IllegalArgumentException("the lease must be longer than the renew deadline, and that longer than "
                    + JITTER_FACTOR + " retry periods");
        }
    }

    @Override
    public Candidate candidate(Coordinator store, Bytes value) {
        return new Elector(store, this, value);
    }

    @Override
    public Range leaderKey() {
        return new Range(KeyRange.of(name));
    }

    @Override
    public Optional<Election.Leader> leader(KeyValue pair) {
        return LeaseRecord.decode(pair)
                .filter(LeaseRecord::isHeld)
                .map(held -> new Election.Leader(held.leaseTransitions(), held.value()));
    }

    /** Reads the record and swaps it, again and again. */
    static final class Elector extends Candidate {
        private final KubernetesRecipe recipe;
        private final Bytes value;
        private long identity;
        private long observedRevision;
        private long observedAt;

        /** The record as it was read; its revision is 0 if there is none yet. */
        private record Seen(LeaseRecord lease, long revision) {}

        Elector(Coordinator store, KubernetesRecipe recipe, Bytes value) {
            super(store, recipe.leaseDurationNanos);
            this.recipe = recipe;
            this.value = value;
        }

        @Override
        void stand() {
            identity = store.random() >>> 1 | 1;
            tryAcquireOrRenew();
        }

        @Override
        void announce(Bytes proclaimed, Runnable done) {
            read(talk(), this::end, seen -> {
                if (isOwn(seen)) {
                    swap(
                            talk(),
                            seen,
                            seen.lease().with(proclaimed),
                            (result, sentAt) -> done.run(),
                            () -> announce(proclaimed, done));
                } else {
                    end();
                }
            });
        }

        @Override
        void withdraw(Conversation farewell, Runnable done) {
            read(farewell, done, seen -> {
                if (isOwn(seen)) {
                    swap(
                            farewell,
                            seen,
                            seen.lease().released(),
                            (result, sentAt) -> done.run(),
                            () -> withdraw(farewell, done));
                } else {
                    done.run();
                }
            });
        }

        private void tryAcquireOrRenew() {
            read(talk(), () -> fail("its key holds something other than a Lease record"), seen -> {
                LeaseRecord lease = seen.lease();
                if (seen.revision() != observedRevision) {
                    observedRevision = seen.revision();
                    observedAt = store.now();
                }
                if (isOwn(seen)) {
                    claim(seen, lease);
                } else if (wasElected()) {
                    end();
                } else if (lease.isHeld() && store.now() - observedAt < lease.leaseDurationNanos()) {
                    double jitter = JITTER_FACTOR * (double) (store.random() >>> 11) * 0x1.0p-53;
                    talk().after((long) ((double) recipe.retryPeriodNanos * (1 + jitter)), this::tryAcquireOrRenew);
                } else {
                    claim(
                            seen,
                            new LeaseRecord(identity, recipe.leaseDurationNanos, lease.leaseTransitions() + 1, value));
                }
            });
        }

        /** A swap that fails may have met an earlier attempt of its own, so the record is read again at once. */
        private void claim(Seen seen, LeaseRecord own) {
            ObjLongConsumer<Result> claimed = (result, sentAt) -> {
                talk().after(recipe.retryPeriodNanos, this::tryAcquireOrRenew);
                long token = seen.revision() == 0 ? result.revision() : own.leaseTransitions();
                hold(token, sentAt + recipe.renewDeadlineNanos);
            };
            swap(talk(), seen, own, claimed, this::tryAcquireOrRenew);
        }

        private boolean isOwn(Seen seen) {
            return seen.lease().holderIdentity() == identity;
        }

        private void read(Conversation talk, Runnable unreadable, Consumer<Seen> then) {
            talk.ask(recipe.leaderKey(), Result.Keys.class, (found, sentAt) -> {
                if (found.pairs().isEmpty()) {
                    then.accept(new Seen(LeaseRecord.UNUSED, 0));
                } else {
                    KeyValue pair = found.pairs().get(0);
                    LeaseRecord.decode(pair)
                            .map(lease -> new Seen(lease, pair.modRevision()))
                            .ifPresentOrElse(then, unreadable);
                }
            });
        }

        private void swap(
                Conversation talk, Seen seen, LeaseRecord next, ObjLongConsumer<Result> swapped, Runnable conflict) {
            Command swap = new Command.Txn(
                    List.of(Compare.of(
                            recipe.name, Compare.Target.MOD_REVISION, Compare.Operator.EQUAL, seen.revision())),
                    List.of(new Command.Put(recipe.name, next.encode(), 0)),
                    List.of());
            talk.ask(swap, Result.Branch.class, (result, sentAt) -> {
                if (result.succeeded()) {
                    swapped.accept(result, sentAt);
                } else {
                    conflict.run();
                }
            });
        }
    }
}
