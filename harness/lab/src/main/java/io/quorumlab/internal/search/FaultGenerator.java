package io.quorumlab.internal.search;

import static io.quorumlab.internal.fault.Target.Named.NOBODY;

import io.quorumlab.api.Nodes;
import io.quorumlab.internal.fault.ConditionFault;
import io.quorumlab.internal.fault.Fault;
import io.quorumlab.internal.fault.LinkCondition;
import io.quorumlab.internal.fault.NodeCondition;
import io.quorumlab.internal.fault.Target;
import io.quorumlab.internal.spec.TrialSpec;
import io.quorumlab.spi.Capability;
import io.quorumlab.spi.LinkModel;
import io.quorumlab.spi.Rng;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.function.LongSupplier;

/** Draws single faults, and the times that go with them, to fit one configuration. */
record FaultGenerator(SearchSpace space, TrialSpec spec, Rng random) {
    /** Ids above the founders' that membership changes may bring in. */
    private static final int SPARE_NODES = 2;

    /**
     * A kind of fault that a swarm may hold.
     *
     * @param draw a fault that centres on the given victim
     * @param duration how long it lasts, which is 0 for a fault that can't
     */
    record Kind(Function<Target, Fault> draw, LongSupplier duration) {}

    /** The kinds that the protocol claims to bear, in a cluster of this size. Their order is part of what a seed draws. */
    List<Kind> kinds() {
        List<Kind> kinds = new ArrayList<>(List.of(crash()));
        kinds.add(outage(victim -> new Fault.Kill(sometimesMore(victim))));
        kinds.add(outage(Fault.Pause::new));
        if (spec.nodes() > 1) {
            kinds.add(outage(Fault.Isolate::new));
            kinds.add(outage(this::partition));
            kinds.add(outage(victim -> new Fault.Cut(links(victim))));
            kinds.add(outage(victim -> new Fault.CutOneWay(links(victim))));
            kinds.add(degradation(victim -> new Fault.Flap(links(victim), timeouts(0.1, 1.5))));
            kinds.add(event(victim -> new Fault.Reset(links(victim), random.chance(0.5))));
            Arrays.stream(LinkCondition.values())
                    .filter(condition ->
                            condition.fault().filter(ConditionFault::isDelay).isPresent())
                    .forEach(delay ->
                            kinds.add(degradation(victim -> new Fault.SetLinks(links(victim), delay, delay()))));
        }
        if (allowsUnreliable()) {
            kinds.add(degradation(victim -> unreliable()));
        }
        Arrays.stream(NodeCondition.values())
                .filter(condition -> condition.fault().isDelay())
                .forEach(delay -> kinds.add(degradation(victim -> slow(victim, delay))));
        kinds.add(degradation(victim -> clock(victim, random.chance(0.5))));
        if (spec.nodes() > 1 && space.has(Capability.TRANSFER)) {
            kinds.add(event(victim -> new Fault.Transfer(random.chance(0.7) ? Target.Role.FOLLOWER : anyNode())));
        }
        if (space.has(Capability.MEMBERSHIP)) {
            kinds.add(event(victim -> reconfigure()));
        }
        // Repairs that are out of step with whatever did the damage.
        Target all = Target.Role.ALL;
        kinds.add(event(victim -> random.pick(
                List.of(new Fault.Restart(all), new Fault.Resume(all), new Fault.Heal(all), new Fault.Heal(victim)))));
        return kinds;
    }

    boolean allowsUnreliable() {
        return spec.nodes() > 1 && space.protocol().weakestLink() == LinkModel.UNRELIABLE;
    }

    Kind crash() {
        return outage(victim -> new Fault.Crash(sometimesMore(victim)));
    }

    Fault slow(Target victim, NodeCondition delay) {
        return new Fault.SetNodes(sometimesMore(victim), delay, delay());
    }

    /** It lasts an instant, about as long as an election takes, or much longer. */
    private Kind outage(Function<Target, Fault> draw) {
        return new Kind(draw, () -> switch (random.below(5)) {
            case 0 -> instant();
            case 1 -> timeouts(0.1, 1);
            case 2, 3 -> timeouts(1, 3);
            default -> timeouts(3, 8);
        });
    }

    private Kind degradation(Function<Target, Fault> draw) {
        return new Kind(draw, () -> timeouts(2, 10));
    }

    private static Kind event(Function<Target, Fault> draw) {
        return new Kind(draw, () -> 0);
    }

    private double delay() {
        return (double) timeouts(0.05, random.chance(0.5) ? 0.3 : 2);
    }

    /** Short enough that what was under way before is still under way after. */
    long instant() {
        return timeouts(0.003, 0.04);
    }

    /** A time between these multiples of the lowest election timeout, in round steps of about a 300th of it. */
    long timeouts(double from, double to) {
        long timeout = spec.timing().electionMinNanos();
        long step = 1;
        while (step * 1000 <= timeout) {
            step *= 10;
        }
        return Math.max(1, random.between((long) (from * timeout / step), (long) (to * timeout / step))) * step;
    }

    Target anyone() {
        return switch (random.below(3)) {
            case 0 -> Target.Role.LEADER;
            case 1 -> Target.Role.FOLLOWER;
            default -> anyNode();
        };
    }

    Target anyNode() {
        return Target.node(1 + random.below(spec.nodes()));
    }

    /** The rates are the extremes, where a lease has least to spare. */
    Fault clock(Target target, boolean fast) {
        double share = Math.floor(space.clockDrift().orElse(spec.lease().maxDrift()) * 1000) / 1000;
        return new Fault.SetNodes(
                target, NodeCondition.CLOCK_RATE, Math.round((fast ? 1 + share : 1 - share) * 1000) / 1000.0);
    }

    /** The victim and up to half of the cluster on one side; now and then a third side too. */
    Fault partition(Target victim) {
        List<Target> side = new ArrayList<>(List.of(victim));
        for (int more = (int) random.between(1, Math.max(1, spec.nodes() / 2 - 1)); more > 0; more--) {
            side.add(random.chance(0.7) ? Target.Role.FOLLOWER : anyNode());
        }
        Target first = spec.nodes() < 3 ? victim : new Target.Union(side);
        return new Fault.Partition(
                spec.nodes() > 3 && random.chance(0.15) ? List.of(first, Target.Role.FOLLOWER) : List.of(first));
    }

    long spares() {
        return Nodes.upTo(spec.nodes() + SPARE_NODES) & ~Nodes.upTo(spec.nodes());
    }

    Fault reconfigure() {
        long joiner = Nodes.of(spec.nodes() + 1 + random.below(SPARE_NODES));
        long spares = spares();
        Target leaver = anyone();
        return switch (random.below(spec.nodes() == 1 ? 5 : 10)) {
            case 0, 1 -> new Fault.Reconfigure(joiner, 0, NOBODY);
            case 2 -> new Fault.Reconfigure(0, joiner, NOBODY);
            case 3 -> new Fault.Reconfigure(joiner, 0, anyNode());
            case 4 -> new Fault.Reconfigure(spares, 0, random.chance(0.5) ? NOBODY : anyNode());
            case 5 -> new Fault.Reconfigure(spares, 0, upToTwoNodes());
            // Brings back a founder that an earlier step may have removed.
            case 6 -> new Fault.Reconfigure(anyNode().named(), 0, NOBODY);
            default -> new Fault.Reconfigure(0, 0, leaver);
        };
    }

    private Target upToTwoNodes() {
        long one = anyNode().named();
        return new Target.Named(one | anyNode().named());
    }

    private Fault unreliable() {
        List<Double> chances = List.of(0.0, 0.05, 0.2, 0.4);
        return new Fault.Unreliable(random.pick(chances), random.pick(chances), random.pick(chances.subList(1, 4)));
    }

    private Target sometimesMore(Target victim) {
        return switch (random.below(8)) {
            case 0 -> Target.Role.ALL;
            case 1 -> new Target.Union(List.of(victim, anyone()));
            default -> victim;
        };
    }

    private List<Fault.Link> links(Target victim) {
        Target other = random.chance(0.3) ? Target.Role.ALL : anyone();
        if (other.equals(victim)) {
            other = Target.Role.ALL;
        }
        return List.of(random.chance(0.5) ? new Fault.Link(victim, other) : new Fault.Link(other, victim));
    }
}
