package io.quorumlab.internal.search;

import static io.quorumlab.internal.fault.Target.Named.NOBODY;

import io.quorumlab.internal.fault.Fault;
import io.quorumlab.internal.fault.FaultStep;
import io.quorumlab.internal.fault.NodeCondition;
import io.quorumlab.internal.fault.Target;
import io.quorumlab.internal.fault.Trigger;
import io.quorumlab.internal.spec.TrialSpec;
import io.quorumlab.spi.Capability;
import io.quorumlab.spi.Rng;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * Draws a fault plan as a few episodes, each a handful of steps that belong together. Faults at independent times
 * hardly ever unseat three leaders running, each at its worst moment, and that is what the deep bugs take.
 *
 * <p>One instance is one swarm: it uses a random subset of the kinds of fault, so that no kind is always masked by
 * another.
 */
final class Episodes {
    private static final int MAX_STEPS = 14;
    private static final List<Trigger> MOMENTS = List.of(Trigger.Moment.values());
    private static final List<Trigger> ELECTION_MOMENTS = List.of(
            Trigger.Moment.STATE_WRITE,
            Trigger.Moment.STATE_SYNCED,
            Trigger.Moment.STATE_SYNCED,
            Trigger.Moment.CAMPAIGN,
            Trigger.Moment.LEADING);
    private static final List<Trigger> LEADER_MOMENTS =
            List.of(Trigger.Moment.LEADING, Trigger.Moment.LEADING, Trigger.Moment.COMMIT, Trigger.Moment.COMMIT);

    private final SearchSpace space;
    private final TrialSpec spec;
    private final List<Trigger> learnt;
    private final Rng random;
    private final FaultGenerator faults;
    private final List<FaultGenerator.Kind> swarm = new ArrayList<>();
    private final List<FaultStep> steps = new ArrayList<>();

    /** {@code learnt} holds the marks and kinds of message that the protocol is known to have. */
    Episodes(SearchSpace space, TrialSpec spec, List<Trigger> learnt, Rng random) {
        this.space = space;
        this.spec = spec;
        this.learnt = learnt;
        this.random = random;
        this.faults = new FaultGenerator(space, spec, random);
        while (swarm.isEmpty()) {
            for (FaultGenerator.Kind kind : faults.kinds()) {
                if (random.chance(0.35)) {
                    swarm.add(kind);
                }
            }
        }
    }

    List<FaultStep> plan() {
        if (spec.nodes() > 2 && random.fork("repeat-election", 0).chance(0.05)) {
            repeatFirstElection();
        }
        if (spec.settings().lease().isOn() && (space.clockDrift().isPresent() || random.chance(0.4))) {
            outlastLease(start());
        }
        if (Bottlenecks.isIn(spec) && random.chance(0.6)) {
            surge(start());
        }
        for (int episodes = 1 + random.below(3); episodes > 0; episodes--) {
            addEpisode();
        }
        if (faults.allowsUnreliable() && random.chance(0.2)) {
            leaveGaps(start());
        }
        return drawn();
    }

    List<FaultStep> episode() {
        addEpisode();
        return drawn();
    }

    private List<FaultStep> drawn() {
        return steps.stream()
                .limit(MAX_STEPS)
                .filter(step -> step.earliestNanos() < spec.durationNanos())
                .toList();
    }

    private void addEpisode() {
        switch (random.below(spec.nodes() == 1 ? 4 : 12)) {
            case 0, 1, 2 -> scatter();
            case 3 -> blackout(start());
            case 4, 5, 6 -> chase(start());
            case 7, 8 -> ambushElection(random.chance(0.3) ? 0 : start());
            case 9 -> {
                if (random.chance(spec.nodes() == 3 ? 0.6 : 0.2)) {
                    interruptRescue(start());
                } else {
                    strandFollower(start());
                }
            }
            default -> {
                if (!space.has(Capability.MEMBERSHIP)) {
                    scatter();
                } else if (spec.nodes() > 2 && random.chance(0.25)) {
                    secede(start());
                } else {
                    raceChanges(start());
                }
            }
        }
    }

    /** Unrelated faults from the swarm, half of them aimed. */
    private void scatter() {
        for (int count = 1 + random.below(5); count > 0; count--) {
            long at = timeUpTo(0.9);
            if (random.chance(0.5)) {
                aimed(at, anyTrigger(), random.pick(swarm));
            } else {
                FaultGenerator.Kind kind = random.pick(swarm);
                add(at, kind.draw().apply(faults.anyone()), kind.duration().getAsLong());
            }
        }
    }

    /** Builds up a backlog, by a burst of load or by stopping every node. */
    private void surge(long at) {
        Fault fault =
                random.chance(0.6) ? new Fault.Spike((double) random.between(3, 8)) : new Fault.Pause(Target.Role.ALL);
        add(at, fault, faults.timeouts(2, 8));
    }

    /** The power fails everywhere at once, and one node may be slow to return: only what was synced is left. */
    private void blackout(long at) {
        if (random.chance(0.5)) {
            long before = Math.max(0, at - faults.timeouts(0.3, 1));
            add(before, faults.slow(faults.anyone(), NodeCondition.EXTRA_SYNC_NANOS), faults.timeouts(1, 3));
        }
        Trigger moment = random.chance(0.5) ? Trigger.Moment.COMMIT : anyTrigger();
        add(at, new Fault.Crash(Target.Role.ALL), moment, faults.timeouts(0.01, 1));
        if (spec.nodes() > 2 && random.chance(0.5)) {
            add(at, new Fault.Isolate(Target.Role.TRIGGER), moment, faults.timeouts(3, 6));
        }
    }

    /**
     * Unseats one leader after another, each as it wins or first commits, and lets the earlier ones back: logs come to
     * differ in every way that the protocol allows.
     */
    private void chase(long at) {
        long away = faults.timeouts(1.5, 3);
        add(at, unseat(Target.Role.LEADER), away);
        long armed = at + faults.instant();
        Trigger previous = Trigger.Moment.COMMIT;
        for (int count = 1 + random.below(4); count > 0; count--) {
            Trigger moment = random.chance(0.8) ? random.pick(LEADER_MOMENTS) : anyTrigger();
            // Two steps that wait for the same thing would strike the same leader.
            armed += moment.equals(previous) ? faults.timeouts(1, 2.5) : 0;
            add(armed, unseat(Target.Role.TRIGGER), moment, faults.timeouts(1.5, 4));
            previous = moment;
            armed += random.chance(0.5) ? faults.timeouts(1, 2) : 0;
        }
    }

    /** Forces an election, often one in which the rivals can't hear each other, and bounces nodes in the midst of it. */
    private void ambushElection(long at) {
        if (at > 0) {
            add(at, unseat(Target.Role.LEADER), random.chance(0.5) ? faults.instant() : faults.timeouts(1, 5));
        }
        if (random.chance(0.6)) {
            Fault apart = new Fault.Cut(List.of(new Fault.Link(Target.Role.TRIGGER, faults.anyNode())));
            add(at, apart, Trigger.Moment.CAMPAIGN, faults.timeouts(1, 5));
        }
        for (int count = 1 + random.below(3); count > 0; count--) {
            Trigger moment = random.chance(0.6) ? random.pick(ELECTION_MOMENTS) : anyTrigger();
            long armed = at + (random.chance(0.5) ? 0 : faults.timeouts(0.8, 2));
            if (random.chance(0.6)) {
                Target victim = random.chance(0.6) ? Target.Role.TRIGGER : faults.anyNode();
                Fault bounce = random.chance(0.7) ? new Fault.Crash(victim) : new Fault.Kill(victim);
                add(armed, bounce, moment, faults.instant());
            } else {
                add(armed, unseat(Target.Role.TRIGGER), moment, faults.timeouts(1, 4));
            }
        }
    }

    /** One node misses the first election, and the power fails as it is won: only disks remember that it was held. */
    private void repeatFirstElection() {
        long away = faults.timeouts(4, 6);
        Fault unheard = new Fault.Cut(List.of(new Fault.Link(Target.Role.TRIGGER, faults.anyNode())));
        Trigger won = Trigger.Moment.LEADING;
        add(0, unheard, Trigger.Moment.CAMPAIGN, away);
        add(0, new Fault.Isolate(Target.Role.TRIGGER), won, away);
        add(0, new Fault.Crash(Target.Role.ALL), won, faults.instant());
    }

    /** Leaves a follower far behind, then disturbs its catching up, or takes away the leader that it learns from. */
    private void strandFollower(long at) {
        long away = faults.timeouts(2, 6);
        Target laggard = Target.Role.FOLLOWER;
        add(at, random.chance(0.6) ? new Fault.Crash(laggard) : new Fault.Isolate(laggard), away);
        for (int count = random.below(3); count > 0; count--) {
            aimed(at + away, anyTrigger(), random.chance(0.5) ? faults.crash() : random.pick(swarm));
        }
        if (random.chance(0.5)) {
            long when = at + away + (random.chance(0.5) ? 0 : faults.timeouts(0, 0.5));
            add(when, unseat(Target.Role.LEADER), faults.timeouts(2, 6));
        }
    }

    /**
     * A follower that is far behind returns just as the leader goes, so the next leader depends on it. Another node
     * goes while it is half caught up, and it is left to face the old leader with whatever it has come to claim.
     */
    private void interruptRescue(long at) {
        long away = faults.timeouts(1, 3);
        add(at, new Fault.Crash(Target.Role.FOLLOWER), away);
        add(at + away, new Fault.Crash(Target.Role.LEADER), faults.timeouts(2, 3));
        Target victim = random.chance(0.8) ? Target.Role.FOLLOWER : Target.Role.TRIGGER;
        add(
                at + away + faults.timeouts(0.2, 0.5),
                new Fault.Crash(victim),
                random.chance(0.8) ? Trigger.Moment.ENTRY_WRITE : anyTrigger(),
                faults.timeouts(4, 7));
    }

    /** Asks for membership changes while leaders come and go, so that one is half done when the next begins. */
    private void raceChanges(long at) {
        if (spec.nodes() > 2 && random.chance(spec.nodes() % 2 == 0 ? 0.6 : 0.2)) {
            rivalRemovals(at);
            return;
        }
        long asked = at;
        for (int count = 1 + random.below(3); count > 0; count--) {
            add(asked, faults.reconfigure(), 0);
            asked += random.chance(0.5) ? faults.instant() : faults.timeouts(0.5, 2);
        }
        if (random.chance(0.8)) {
            chase(at + (random.chance(0.6) ? 0 : faults.timeouts(0, 0.2)));
        }
    }

    /**
     * A leader is cut off as it removes one node, and its successor, asked to remove another, is left with half of the
     * cluster: each may come to count on a quorum that the other knows nothing of.
     */
    private void rivalRemovals(long at) {
        int leaver = 1 + random.below(spec.nodes());
        int other = 1 + (leaver + random.below(spec.nodes() - 1)) % spec.nodes();
        add(at, new Fault.Isolate(Target.Role.LEADER), faults.timeouts(2, 3));
        add(at, new Fault.Reconfigure(0, 0, Target.node(leaver)), 0);
        add(at + faults.timeouts(0.1, 1), new Fault.Reconfigure(0, 0, Target.node(other)), 0);
        List<Target> side = new ArrayList<>(List.of(Target.Role.TRIGGER, Target.node(leaver)));
        while (side.size() < spec.nodes() / 2) {
            side.add(Target.Role.FOLLOWER);
        }
        add(at, new Fault.Partition(List.of(new Target.Union(side))), Trigger.Moment.LEADING, faults.timeouts(3, 7));
    }

    /**
     * Cuts off the leader with some learners, and asks it for a change under which they would be a quorum. The cut comes
     * first, or just as the change commits, when the voters left behind hold it but can't know that it has.
     */
    private void secede(long at) {
        long spares = faults.spares();
        add(at / 2, new Fault.Reconfigure(0, spares, NOBODY), 0);
        Target side = new Target.Union(List.of(Target.Role.LEADER, new Target.Named(spares)));
        FaultStep cut = FaultStep.at(at, new Fault.Partition(List.of(side))).lasting(faults.timeouts(3, 6));
        int leaving = Math.max(2, spec.nodes() - 3);
        if (random.chance(0.5)) {
            steps.add(cut.on(Trigger.Moment.COMMIT));
            add(at, new Fault.Reconfigure(spares, 0, followers(spec.nodes() - 3)), 0);
        } else {
            steps.add(cut);
            add(at + faults.instant(), new Fault.Reconfigure(spares, 0, followers(leaving)), 0);
        }
    }

    private static Target followers(int count) {
        return count == 0 ? NOBODY : new Target.Union(Collections.nCopies(count, Target.Role.FOLLOWER));
    }

    /** Loses most messages and unseats the leader before it can repair that, so its successor inherits a ragged log. */
    private void leaveGaps(long at) {
        long spell = faults.timeouts(0.7, 2);
        add(at, new Fault.Unreliable(0.7, 0.1, 0.1), spell);
        add(at + spell - faults.instant(), unseat(Target.Role.LEADER), faults.timeouts(2, 5));
    }

    /** Cuts off a leader whose clock is slow from followers whose clocks are fast. */
    private void outlastLease(long at) {
        add(0, faults.clock(Target.Role.ALL, true), 0);
        add(at, faults.clock(Target.Role.LEADER, false), 0);
        if (spec.nodes() == 1) {
            return;
        }
        long cutAt = at + faults.timeouts(0, 0.5);
        if (space.has(Capability.TRANSFER) && random.chance(0.2)) {
            add(cutAt, new Fault.Transfer(Target.Role.FOLLOWER), 0);
            cutAt += faults.instant();
        }
        add(cutAt, new Fault.Isolate(Target.Role.LEADER), faults.timeouts(2, 5));
        if (random.chance(0.3)) {
            add(cutAt, new Fault.Kill(Target.Role.FOLLOWER), faults.instant());
        }
    }

    /** With a {@code forNanos} of 0, the fault is never undone. */
    private void add(long at, Fault fault, long forNanos) {
        steps.add(FaultStep.at(at, fault).lasting(forNanos));
    }

    private void add(long at, Fault fault, Trigger on, long forNanos) {
        steps.add(FaultStep.at(at, fault).on(on).lasting(forNanos));
    }

    private void aimed(long at, Trigger moment, FaultGenerator.Kind kind) {
        Target victim = random.chance(0.7) ? Target.Role.TRIGGER : faults.anyone();
        add(at, kind.draw().apply(victim), moment, kind.duration().getAsLong());
    }

    private Fault unseat(Target leader) {
        return switch (random.below(spec.nodes() > 3 ? 12 : 8)) {
            case 0, 1 -> new Fault.Crash(leader);
            case 2 -> random.chance(0.5) ? new Fault.Kill(leader) : new Fault.Pause(leader);
            case 3, 4, 5, 6, 7 -> new Fault.Isolate(leader);
            default -> faults.partition(leader);
        };
    }

    private Trigger anyTrigger() {
        return random.pick(learnt.isEmpty() || random.chance(0.4) ? MOMENTS : learnt);
    }

    /** Once a first leader is likely, and early enough for an episode to play out. */
    private long start() {
        return Math.min(faults.timeouts(1.5, 2.5), spec.durationNanos() / 4) + timeUpTo(0.4);
    }

    private long timeUpTo(double shareOfTrial) {
        return faults.timeouts(
                0, shareOfTrial * spec.durationNanos() / spec.timing().electionMinNanos());
    }
}
