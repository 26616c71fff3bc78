package io.quorumlab.internal.handover;

import io.quorumlab.api.Outcome;
import io.quorumlab.api.Scheduler;
import io.quorumlab.etcd.election.Coordinator;
import io.quorumlab.etcd.store.Command;
import io.quorumlab.etcd.store.KeyRange;
import io.quorumlab.etcd.store.Result;
import io.quorumlab.internal.trial.run.ActorContext;
import io.quorumlab.spi.Rng;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** The simulated process of one service, which can die, pause, lose the cluster, and have its clock slowed. */
final class ServiceProcess implements Coordinator {
    private final Scheduler scheduler;
    private final ActorContext.Connection cluster;
    private final Rng random;
    private final List<Runnable> held = new ArrayList<>();
    private boolean isDead;
    private boolean isPaused;
    private boolean isCutOff;
    private long slowedAt;
    private long percent = 100;
    private long reads;

    ServiceProcess(Scheduler scheduler, ActorContext.Connection cluster, Rng random) {
        this.scheduler = scheduler;
        this.cluster = cluster;
        this.random = random;
    }

    void die() {
        isDead = true;
    }

    /** Its clock goes on, and what falls due waits. */
    void pause(long nanos) {
        isPaused = true;
        scheduler.after(nanos, () -> {
            isPaused = false;
            held.forEach(this::run);
            held.clear();
        });
    }

    void cutOff() {
        isCutOff = true;
    }

    /** Once in its life. */
    void slowClock(long toPercent) {
        slowedAt = scheduler.now();
        percent = toPercent;
    }

    /** How often it has asked the store for something that it only reads. */
    long reads() {
        return reads;
    }

    @Override
    public long now() {
        return slowedAt + (scheduler.now() - slowedAt) * percent / 100;
    }

    @Override
    public void after(long delayNanos, Runnable action) {
        long due = now() + delayNanos;
        scheduler.after(delayNanos == 0 ? 0 : delayNanos * 100 / percent + 1, () -> {
            if (now() < due) {
                after(due - now(), action);
            } else {
                run(action);
            }
        });
    }

    @Override
    public long random() {
        return random.nextLong();
    }

    @Override
    public void send(Command command, Consumer<Result> answered, Runnable unanswered) {
        Consumer<Outcome> callback = outcome -> run(
                outcome instanceof Outcome.Done done && !isCutOff
                        ? () -> answered.accept(Result.decode(done.result()))
                        : unanswered);
        if (isCutOff) {
            after(PATIENCE.toNanos(), unanswered);
        } else if (command.isReadOnly()) {
            reads++;
            cluster.read(command.encode(), PATIENCE.toNanos(), callback);
        } else {
            cluster.submit(command.encode(), PATIENCE.toNanos(), callback);
        }
    }

    @Override
    public void watch(KeyRange range, long revision, Runnable changed) {
        if (!isCutOff) {
            cluster.call(StoreSidecar.watch(range, revision), reply -> {
                if (!isCutOff) {
                    run(changed);
                }
            });
        }
    }

    private void run(Runnable action) {
        if (isPaused) {
            held.add(action);
        } else if (!isDead) {
            action.run();
        }
    }
}
