package io.quorumlab.internal.cluster;

import io.quorumlab.api.Membership;
import io.quorumlab.api.Nodes;
import io.quorumlab.api.Scheduler;
import io.quorumlab.internal.client.Client;
import io.quorumlab.internal.client.ClientLinks;
import io.quorumlab.spi.Rng;
import java.util.function.UnaryOperator;

/** What the parts of one trial share. */
record Stage(
        TrialPlan plan,
        Machines machines,
        TrialClock clock,
        Roster roster,
        Measurements measurements,
        Rng random,
        Rng jitter)
        implements Venue {
    Stage(TrialPlan plan, Machines machines, TrialClock clock, Roster roster, Measurements measurements, Rng random) {
        this(plan, machines, clock, roster, measurements, random, random.fork("jitter", 0));
    }

    @Override
    public boolean seesNodes() {
        return true;
    }

    Scheduler scheduler() {
        return machines.scheduler();
    }

    /** A round trip on the slowest link, and a sync. */
    long commitNanos() {
        return 2 * spec().network().delays().maxNanos() + spec().syncNanos();
    }

    /** A client that starts at the preferred leader, and waits long enough for a reply on this network. */
    @Override
    public Client newClient(int beside, UnaryOperator<ClientLinks> wrapLinks) {
        long retryAfterNanos = Math.max(spec().workload().retryAfterNanos(), 3 * commitNanos());
        Client client = new Client(
                scheduler(),
                inbox -> wrapLinks.apply(machines.connectClient(beside, inbox)),
                roster.started(),
                retryAfterNanos,
                new Rng(jitter.nextLong()));
        if (spec().leader() != Nodes.NONE) {
            client.preferNode(spec().leader());
        }
        return client;
    }

    boolean isProgressQuorum(long nodes, Membership membership) {
        return plan.protocol().progressQuorum(membership, spec().settings()).isMetBy(nodes);
    }
}
