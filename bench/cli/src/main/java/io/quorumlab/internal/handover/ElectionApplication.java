package io.quorumlab.internal.handover;

import io.quorumlab.api.StateMachine;
import io.quorumlab.internal.etcd.EtcdApplication;
import io.quorumlab.internal.trial.run.ActorApplication;
import io.quorumlab.internal.trial.run.ActorContext;
import io.quorumlab.internal.trial.run.Actors;
import io.quorumlab.spi.Metric;
import io.quorumlab.spi.Option;
import io.quorumlab.spi.Rng;
import io.quorumlab.spi.Workload;
import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;

/** The coordination store, with one hand-over between services in each trial. The workload's operations are background load. */
public final class ElectionApplication implements ActorApplication {
    enum Recipe {
        ETCD,
        ZOOKEEPER,
        KUBERNETES
    }

    enum Mishap {
        RESIGNS,
        DIES,
        PAUSES,
        /** From the cluster. It still reaches the resource. */
        CUT_OFF
    }

    static final Option<Recipe> RECIPE = new Option.Choice<>("recipe", Recipe.ETCD, "How the services elect.");
    static final Option<Long> SERVICES = new Option.Count("services", 5L, 2, 1000, List.of(), "How many contend.");
    static final Option<Long> LEASE_SECONDS =
            new Option.Count("lease-seconds", 15L, 1, 3600, List.of(), "The lease, or the session's timeout.");
    static final Option<Mishap> HOLDER = new Option.Choice<>("holder", Mishap.DIES, "What happens to the holder.");
    static final Option<Duration> AT = new Option.Time(
            "at", Duration.ofSeconds(10), List.of(), "It happens within a third of a lease after this.");
    static final Option<Duration> PAUSE =
            new Option.Time("pause", Duration.ofSeconds(30), List.of(), "How long a pause lasts.");
    static final Option<Long> CLOCK_PERCENT =
            new Option.Count("clock-percent", 100L, 1, 100, List.of(), "The rate of the holder's clock from then on.");

    private final EtcdApplication store = new EtcdApplication();

    @Override
    public String name() {
        return "election";
    }

    @Override
    public List<Option<?>> options() {
        return List.of(RECIPE, SERVICES, LEASE_SECONDS, HOLDER, AT, PAUSE, CLOCK_PERCENT);
    }

    @Override
    public List<Metric> metrics() {
        return HandOver.METRICS;
    }

    @Override
    public StateMachine newStateMachine() {
        return store.newStateMachine();
    }

    @Override
    public Supplier<Operation> operations(Workload workload, Rng random) {
        return store.operations(workload, random);
    }

    @Override
    public Actors actors(ActorContext context) {
        return new HandOver(context);
    }
}
