package io.quorumlab.internal.search;

import io.quorumlab.api.Nodes;
import io.quorumlab.internal.fault.Fault;
import io.quorumlab.internal.fault.Target;
import io.quorumlab.internal.spec.TrialSpec;
import io.quorumlab.spi.Rng;
import java.util.ArrayList;
import java.util.List;

/** Draws single faults, and the times that go with them, to fit one configuration. */
final class FaultGenerator {
    /** Ids above the founders' that membership changes may bring in. */
    private static final int SPARE_NODES = 2;

    private final TrialSpec spec;
    private final double clockDrift;
    private final Rng random;

    FaultGenerator(SearchSpace space, TrialSpec spec, Rng random) {
        this.spec = spec;
        this.clockDrift = space.clockDrift().orElse(spec.lease().maxDrift());
        this.random = random;
    }

    /** A fault of this kind that centres on {@code victim}. */
    Fault draw(SwarmFault kind, Target victim) {
        return switch (kind) {
            case CRASH -> new Fault.Crash(sometimesMore(victim));
            case KILL -> new Fault.Kill(sometimesMore(victim));
            case PAUSE -> new Fault.Pause(victim);
            case ISOLATE -> new Fault.Isolate(victim);
            case PARTITION -> partition(victim);
            case CUT -> new Fault.Cut(links(victim));
            case CUT_ONE_WAY -> new Fault.CutOneWay(links(victim));
            case FLAP -> new Fault.Flap(links(victim), timeouts(0.1, 1.5));
            case RESET -> new Fault.Reset(links(victim), random.chance(0.5));
            case UNRELIABLE -> unreliable();
            case SLOW_DISK -> new Fault.SlowDisk(sometimesMore(victim), timeouts(0.05, random.chance(0.5) ? 0.3 : 2));
            case CLOCK_RATE -> clock(victim, random.chance(0.5));
            case TRANSFER -> new Fault.Transfer(random.chance(0.7) ? Target.Role.FOLLOWER : anyNode());
            case RECONFIGURE -> reconfigure();
            case REPAIR ->
                random.pick(List.of(
                        new Fault.Restart(Target.Role.ALL),
                        new Fault.Resume(Target.Role.ALL),
                        new Fault.Heal(Target.Role.ALL),
                        new Fault.Heal(victim)));
        };
    }

    /** How long a fault lasts: an instant, about as long as an election takes, or much longer. 0 if it can't last. */
    long duration(SwarmFault kind) {
        return switch (kind) {
            case RESET, TRANSFER, RECONFIGURE, REPAIR -> 0;
            case UNRELIABLE, CLOCK_RATE, FLAP, SLOW_DISK -> timeouts(2, 10);
            case CRASH, KILL, PAUSE, ISOLATE, PARTITION, CUT, CUT_ONE_WAY ->
                switch (random.below(5)) {
                    case 0 -> instant();
                    case 1 -> timeouts(0.1, 1);
                    case 2, 3 -> timeouts(1, 3);
                    default -> timeouts(3, 8);
                };
        };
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
        double share = Math.floor(clockDrift * 1000) / 1000;
        return new Fault.ClockRate(target, Math.round((fast ? 1 + share : 1 - share) * 1000) / 1000.0);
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
        Target nobody = new Target.Named(0);
        Target leaver = anyone();
        return switch (random.below(spec.nodes() == 1 ? 5 : 10)) {
            case 0, 1 -> new Fault.Reconfigure(joiner, 0, nobody);
            case 2 -> new Fault.Reconfigure(0, joiner, nobody);
            case 3 -> new Fault.Reconfigure(joiner, 0, anyNode());
            case 4 -> new Fault.Reconfigure(spares, 0, random.chance(0.5) ? nobody : anyNode());
            case 5 -> new Fault.Reconfigure(spares, 0, upToTwoNodes());
            // Brings back a founder that an earlier step may have removed.
            case 6 -> new Fault.Reconfigure(anyNode().named(), 0, nobody);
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
