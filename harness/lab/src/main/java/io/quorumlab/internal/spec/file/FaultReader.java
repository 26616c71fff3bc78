package io.quorumlab.internal.spec.file;

import io.quorumlab.api.Nodes;
import io.quorumlab.internal.config.Mapping;
import io.quorumlab.internal.config.Scalar;
import io.quorumlab.internal.config.Units;
import io.quorumlab.internal.config.Value;
import io.quorumlab.internal.fault.Fault;
import io.quorumlab.internal.fault.FaultStep;
import io.quorumlab.internal.fault.Target;
import io.quorumlab.internal.fault.Trigger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** Reads the steps of a fault plan. */
final class FaultReader {
    static final int MAX_STEPS = 1_000;
    private static final int MAX_CYCLES = 10_000;

    private static final List<String> KEYS = Stream.concat(
                    Stream.of("at", "on", "for"),
                    Arrays.stream(FaultKind.values())
                            .flatMap(kind -> Stream.concat(Stream.of(kind.key()), kind.parameter().stream())))
            .toList();

    private final Mapping step;
    private final TargetFormat targets;

    private FaultReader(Mapping step, long nodes) {
        this.step = step.only(KEYS);
        this.targets = new TargetFormat(nodes, step.has("on"));
    }

    /** The nodes that these steps add. */
    static long addedNodes(List<Value> steps) {
        long added = 0;
        for (Value step : steps) {
            added |= newNodes(step.mapping(), "add")
                    | newNodes(step.mapping(), "add-learner")
                    | newNodes(step.mapping(), "with");
        }
        return added;
    }

    /** Reads steps that may name {@code nodes}. */
    static List<FaultStep> read(List<Value> steps, long nodes) {
        if (steps.size() > MAX_STEPS) {
            throw steps.get(MAX_STEPS)
                    .mistake(
                            "more than the limit of " + MAX_STEPS + " faults",
                            "Use 'cycles' or 'flap' to repeat them.");
        }
        return steps.stream()
                .map(step -> new FaultReader(step.mapping(), nodes).step())
                .toList();
    }

    /** How many turns {@code steps} take. Each must leave the cluster able to settle. */
    static int cycles(Value value, List<Value> steps) {
        int cycles = Units.count(value, 0, MAX_CYCLES);
        for (Value step : cycles == 0 ? List.<Value>of() : steps) {
            FaultKind kind = new FaultReader(step.mapping(), 0).kind();
            if (kind.isUndoable() && !step.mapping().has("for")) {
                throw step.mistake(
                        "with 'cycles', the next fault waits for this '" + kind.key() + "' to end",
                        "Say how long it lasts, as in 'for: 100ms'.");
            }
        }
        return cycles;
    }

    private FaultStep step() {
        FaultKind kind = kind();
        if (step.has("for") && !kind.isUndoable()) {
            throw step.require("for").mistake("'" + kind.key() + "' can't be undone", "Remove 'for'.");
        }
        Units.Range at = step.get("at", Units::range, new Units.Range(0, 0));
        return new FaultStep(
                at.minNanos(),
                at.maxNanos(),
                step.find("on").map(FaultReader::trigger).orElse(null),
                fault(kind, step.require(kind.key())),
                step.get("for", Units::positiveNanos, 0L));
    }

    private FaultKind kind() {
        List<FaultKind> given = new ArrayList<>();
        for (FaultKind kind : FaultKind.values()) {
            if (step.has(kind.key())) {
                given.add(kind);
            } else if (kind.parameter().filter(step::has).isPresent()) {
                String stray = kind.parameter().orElseThrow();
                throw step.require(stray).mistake("'" + stray + "' belongs to '" + kind.key() + "'", "Remove it.");
            }
        }
        if (given.isEmpty()) {
            throw step.mistake("this step names no fault", "Write it as in {at: 3s, crash: leader}.");
        }
        if (given.size() > 1 && !given.stream().allMatch(FaultKind::changesMembership)) {
            throw step.mistake(
                    "this step has both '" + given.get(0).key() + "' and '"
                            + given.get(1).key() + "'",
                    "Give each fault a step of its own.");
        }
        return given.get(0);
    }

    private Fault fault(FaultKind kind, Value value) {
        return switch (kind) {
            case CRASH -> new Fault.Crash(targets.target(value));
            case KILL -> new Fault.Kill(targets.target(value));
            case RESTART -> new Fault.Restart(targets.target(value));
            case PAUSE -> new Fault.Pause(targets.target(value));
            case RESUME -> new Fault.Resume(targets.target(value));
            case ISOLATE -> new Fault.Isolate(targets.target(value));
            case PARTITION -> new Fault.Partition(targets.groups(value));
            case CUT -> new Fault.Cut(targets.links(value));
            case CUT_ONE_WAY -> new Fault.CutOneWay(targets.links(value));
            case FLAP -> {
                long periodNanos = Units.positiveNanos(parameter(kind, "[[n1, n2]], period: 500ms"));
                yield new Fault.Flap(targets.links(value), periodNanos);
            }
            case HEAL -> new Fault.Heal(targets.target(value));
            case RESET -> new Fault.Reset(targets.links(value), step.get("one-end", Units::flag, false));
            case UNRELIABLE -> unreliable(value.mapping().only("drop", "duplicate", "reorder"));
            case SLOW_DISK -> {
                long extraNanos = Units.nanos(parameter(kind, "n2, by: 50ms"));
                yield new Fault.SlowDisk(targets.target(value), extraNanos);
            }
            case CLOCK_RATE -> {
                double rate = Units.decimal(parameter(kind, "n2, rate: 1.1"), "x", 0.001, 1000);
                yield new Fault.ClockRate(targets.target(value), rate);
            }
            case SPIKE -> new Fault.Spike(Units.decimal(value, "x", 1, Fault.Spike.MAX_FACTOR));
            case TRANSFER -> new Fault.Transfer(targets.target(value));
            case ADD, ADD_LEARNER, REMOVE, REPLACE -> reconfigure();
        };
    }

    private Value parameter(FaultKind kind, String example) {
        String key = kind.parameter().orElseThrow();
        return step.find(key)
                .orElseThrow(() -> step.mistake(
                        "'" + kind.key() + "' needs '" + key + "'",
                        "Write it as in {at: 3s, " + kind.key() + ": " + example + "}."));
    }

    private static Fault unreliable(Mapping chances) {
        return new Fault.Unreliable(
                chances.get("drop", Units::share, 0.0),
                chances.get("duplicate", Units::share, 0.0),
                chances.get("reorder", Units::share, 0.0));
    }

    private Fault reconfigure() {
        if (step.has("replace") && step.has("remove")) {
            throw step.require("remove").mistake("'replace' and 'remove' exclude each other", "Keep one of them.");
        }
        long voters = newNodes(step, "add");
        long learners = newNodes(step, "add-learner");
        Target remove = step.get("remove", targets::target, new Target.Named(0));
        long successors = 0;
        if (step.has("replace")) {
            successors = TargetFormat.anyNode().nodes(parameter(FaultKind.REPLACE, "n2, with: n6"));
            remove = targets.target(step.require("replace"));
        }
        long twice = voters & successors;
        voters |= successors;
        twice |= (voters & learners) | ((voters | learners) & remove.named());
        if (twice != 0) {
            throw step.mistake("this change names " + Nodes.names(twice) + " twice", "Name each node once.");
        }
        return new Fault.Reconfigure(voters, learners, remove);
    }

    private static long newNodes(Mapping step, String key) {
        return step.get(key, TargetFormat.anyNode()::nodes, 0L);
    }

    private static Trigger trigger(Value value) {
        if (value instanceof Scalar) {
            return value.choice(Trigger.Moment.class);
        }
        Mapping event = value.mapping().only("mark", "sends").either("mark", "sends");
        return event.has("mark")
                ? new Trigger.Mark(event.require("mark").text())
                : new Trigger.Sends(event.require("sends").text());
    }
}
