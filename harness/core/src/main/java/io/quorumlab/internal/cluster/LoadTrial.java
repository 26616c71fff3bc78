package io.quorumlab.internal.cluster;

import io.quorumlab.api.Bytes;
import io.quorumlab.api.Nodes;
import io.quorumlab.api.Outcome;
import io.quorumlab.api.Scheduler;
import io.quorumlab.internal.check.Violation;
import io.quorumlab.internal.client.Client;
import io.quorumlab.internal.client.ClientLinks;
import io.quorumlab.internal.history.History;
import io.quorumlab.internal.spec.WorkloadSpec;
import io.quorumlab.spi.Invariant;
import io.quorumlab.spi.Rng;
import java.util.Iterator;
import java.util.List;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A trial of a cluster that someone else runs. It has only clients, so it measures and checks only what they see. On the
 * key-value store it keeps to keys of its own, and deletes them at the end. Used from its scheduler's actions only.
 */
public final class LoadTrial {
    /** How long the cluster has to open a session, and to delete a key. */
    private static final long PATIENCE_NANOS = 10_000_000_000L;

    private static final long POLL_NANOS = 5_000_000;
    private static final int DELETES_AT_ONCE = 64;

    private final Scheduler scheduler;
    private final OwnKeys keys;
    private final Remote venue;
    private final Load load;
    private final Runnable onFinished;
    private final long bootNanos;
    private @Nullable History history;
    private long finishNanos;
    private int deleting;

    /**
     * Sets a trial up.
     *
     * @param nodes the {@link Nodes} set that {@code connect} can reach
     * @param keyPrefix one that no other key of the cluster has
     */
    public LoadTrial(
            TrialPlan plan,
            Scheduler scheduler,
            Function<ClientLinks.Inbox, ClientLinks> connect,
            long nodes,
            String keyPrefix,
            Runnable onFinished) {
        this.scheduler = scheduler;
        this.onFinished = onFinished;
        this.bootNanos = scheduler.now();
        this.keys = new OwnKeys(plan.application(), keyPrefix);
        boolean isKeyValue = plan.application().name().equals(WorkloadSpec.KEY_VALUE);
        this.venue = new Remote(
                isKeyValue ? new TrialPlan(plan.protocol(), keys, plan.spec(), plan.seed(), false) : plan,
                new TrialClock(scheduler, plan.spec().warmupNanos()),
                new Measurements(),
                new Rng(plan.seed()),
                wrap -> new Client(
                        scheduler,
                        inbox -> wrap.apply(connect.apply(inbox)),
                        nodes,
                        plan.spec().workload().retryAfterNanos()));
        this.load = new Load(venue);
    }

    /** The clock starts once a leader has answered. */
    public void start() {
        Client sweeper = venue.newClient(Nodes.NONE, links -> links);
        load.connect();
        sweeper.openSession(() -> awaitSessions(sweeper));
        scheduler.after(PATIENCE_NANOS, () -> {
            if (!hasStarted()) {
                onFinished.run();
            }
        });
    }

    /** If not by the time it has finished, no leader answered, and there is no result. */
    public boolean hasStarted() {
        return venue.clock().hasStarted();
    }

    /** Checks the history. Call it once, after the scheduler has stopped. */
    public TrialResult result() {
        Violation violation = null;
        String undecided = null;
        KvWitness witness = load.witness();
        try {
            undecided = witness == null ? null : witness.check(history);
        } catch (Invariant.Broken e) {
            violation = Violation.of(e, finishNanos - venue.clock().origin());
        }
        return new TrialResult(
                venue.measurements().all(),
                violation,
                undecided,
                null,
                0,
                finishNanos - bootNanos,
                new TreeMap<>(),
                new TreeMap<>(),
                load.meter().timeline(List.of(), List.of()),
                history,
                List.of());
    }

    private void awaitSessions(Client sweeper) {
        if (load.isReady()) {
            venue.clock().start();
            load.start();
            venue.clock().at(venue.spec().durationNanos(), () -> {
                venue.clock().end();
                drain(sweeper);
            });
        } else {
            scheduler.after(POLL_NANOS, () -> awaitSessions(sweeper));
        }
    }

    private void drain(Client sweeper) {
        TrialClock clock = venue.clock();
        if (!load.isIdle()
                && clock.now() - clock.endNanos() < venue.spec().workload().deadlineNanos()) {
            scheduler.after(POLL_NANOS, () -> drain(sweeper));
            return;
        }
        finishNanos = scheduler.now();
        load.finish();
        venue.measurements().close();
        KvWitness witness = load.witness();
        // Taken now, or a late read would see the deletes, which are not in it.
        history = witness == null ? null : witness.history();
        Iterator<Bytes> deletes = keys.deletes().iterator();
        deleting = DELETES_AT_ONCE;
        for (int lane = 0; lane < DELETES_AT_ONCE; lane++) {
            sweep(sweeper, deletes, true);
        }
    }

    private void sweep(Client sweeper, Iterator<Bytes> deletes, boolean isServed) {
        if (isServed && deletes.hasNext()) {
            sweeper.submit(
                    deletes.next(),
                    PATIENCE_NANOS,
                    outcome -> sweep(sweeper, deletes, outcome instanceof Outcome.Done));
        } else if (--deleting == 0) {
            onFinished.run();
        }
    }

    private record Remote(
            TrialPlan plan,
            TrialClock clock,
            Measurements measurements,
            Rng random,
            Function<UnaryOperator<ClientLinks>, Client> clients)
            implements Venue {
        @Override
        public Client newClient(int beside, UnaryOperator<ClientLinks> wrapLinks) {
            return clients.apply(wrapLinks);
        }

        @Override
        public boolean seesNodes() {
            return false;
        }
    }
}
