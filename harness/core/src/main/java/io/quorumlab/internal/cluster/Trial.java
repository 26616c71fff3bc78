package io.quorumlab.internal.cluster;

import io.quorumlab.api.Nodes;
import io.quorumlab.internal.check.SafetyChecker;
import io.quorumlab.internal.check.Violation;
import io.quorumlab.internal.history.History;
import io.quorumlab.internal.node.NodeObserver;
import io.quorumlab.internal.spec.TrialSpec;
import io.quorumlab.spi.Rng;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * One trial on some {@link Machines}. A runtime calls {@link #start}, runs its scheduler and nodes until it is told that
 * the trial has finished, stops them, and takes the {@link #result}. Whatever a node or a scheduled action throws goes
 * to {@link #fail}.
 *
 * <p>It is not thread-safe. A runtime with threads holds one lock around every call to it, every scheduled action and
 * every call to a client's inbox, and passes a guard that takes the same lock around each call to an observer.
 */
public final class Trial {
    /** How many longest election timeouts a trial waits for its preferred leader. */
    private static final int LEADER_PATIENCE = 100;

    private final TrialSpec spec;
    private final Stage stage;
    private final boolean isVirtual;
    private final UnaryOperator<NodeObserver> guard;
    private final Runnable onFinished;
    private final SafetyChecker checker;
    private final Load load;
    private final @Nullable Cast cast;
    private final Operator operator;
    private final ElectionMeter elections;
    private final FailoverMeter failovers;
    private final CostMeter costs;
    private final StallMeter stalls;
    private final FaultInjector faults;
    private final Cycles cycles;
    private final @Nullable Tracer tracer;
    private final int[] lives = new int[Nodes.SLOTS];
    private final long bootNanos;
    private long finishNanos;
    private boolean isFinished;
    private @Nullable Violation violation;
    private @Nullable String undecided;
    private @Nullable Stall stall;

    /**
     * Sets a trial up.
     *
     * @param isVirtual whether time stands still while checks run
     * @param guard wraps each node's observer
     * @param onFinished called once, from an action, an observer or {@link #fail}
     */
    public Trial(
            TrialPlan plan,
            Machines machines,
            boolean isVirtual,
            UnaryOperator<NodeObserver> guard,
            Runnable onFinished) {
        this.spec = plan.spec();
        this.guard = guard;
        this.isVirtual = isVirtual;
        this.onFinished = onFinished;
        this.bootNanos = machines.scheduler().now();
        this.tracer = plan.traced() ? new Tracer(machines.scheduler()) : null;
        this.checker = new SafetyChecker(plan.protocol(), spec.settings(), isVirtual);
        TrialClock clock = new TrialClock(machines.scheduler(), spec.warmupNanos());
        Roster roster = new Roster(machines, spec.founding(), this::newLife, this::stopped);
        this.stage = new Stage(plan, machines, clock, roster, new Measurements(), new Rng(plan.seed()));
        this.load = new Load(stage);
        if (!isVirtual && plan.application() instanceof ActorApplication) {
            throw new IllegalArgumentException("an application with actors runs only on the simulator");
        }
        this.cast = plan.application() instanceof ActorApplication acted ? new Cast(stage, load, acted) : null;
        this.operator = new Operator(stage, load);
        this.elections = new ElectionMeter(stage, () -> reached(TrialSpec.Until.FIRST_LEADER));
        this.failovers = new FailoverMeter(stage, load.hasWrites(), this::reached);
        this.costs = new CostMeter(stage, load::applied);
        this.stalls = new StallMeter(stage, load, isVirtual);
        this.faults = new FaultInjector(stage, load, operator, failovers, stalls, this::announce);
        this.cycles = new Cycles(stage, faults, load, this::end);
    }

    public void start() {
        if (spec.leader() == Nodes.NONE) {
            stage.clock().start();
        }
        Nodes.forEach(spec.founding().voters(), stage.roster()::start);
        load.connect();
        if (spec.leader() == Nodes.NONE) {
            begin();
        } else {
            awaitLeader(bootNanos);
        }
    }

    /** Ends the trial with a finding: a broken rule, or any other exception. */
    public void fail(Throwable cause) {
        if (!isFinished) {
            violation = Violation.of(cause, stage.clock().now());
            finish();
        }
    }

    /** Runs the last checks. Call it once, when no node is running a turn or a disk job. */
    public TrialResult result() {
        KvWitness witness = load.witness();
        History history = witness == null ? null : witness.history();
        if (violation == null) {
            try {
                checker.finish();
                String unchecked = witness == null ? null : witness.check(history);
                undecided = undecided == null ? unchecked : undecided;
            } catch (RuntimeException e) {
                violation = Violation.of(e, finishNanos - stage.clock().origin());
            }
        }
        return new TrialResult(
                stage.measurements().all(),
                violation,
                undecided,
                stall,
                costs.traceHash(),
                finishNanos - bootNanos,
                costs.marks(),
                costs.messages(),
                load.meter().timeline(elections.leaders(), faults.struck()),
                history,
                tracer == null ? List.of() : tracer.events(stage.clock().origin()));
    }

    private Boot newLife(int node) {
        List<NodeObserver> observers = new ArrayList<>();
        // The tracer is first, so that a trace ends with the event that broke a rule.
        if (tracer != null) {
            observers.add(tracer.observe(node));
        }
        observers.addAll(List.of(
                checker.observe(node),
                stage.roster().observe(node),
                costs.observe(node),
                elections.observe(node),
                failovers.observe(node)));
        if (faults.hasTriggers()) {
            observers.add(faults.observe(node));
        }
        Boot boot = new Boot(stage.plan(), node, lives[node]++, guard.apply(NodeObserver.all(observers)));
        return cast == null ? boot : cast.withSidecar(boot);
    }

    private void stopped(int node) {
        if (tracer != null) {
            tracer.stopped(node);
        }
    }

    private void announce(String what) {
        costs.hash(what.hashCode());
        if (tracer != null) {
            tracer.struck(what);
        }
    }

    private void awaitLeader(long lastTransferAt) {
        Roster roster = stage.roster();
        long now = stage.scheduler().now();
        long timeoutNanos = spec.timing().electionMaxNanos();
        int leader = roster.leader();
        if (leader == spec.leader() && roster.allFollow(roster.started(), leader) && load.isReady()) {
            stage.clock().start();
            elections.startedUnder(leader);
            begin();
        } else if (now - bootNanos > LEADER_PATIENCE * timeoutNanos) {
            undecided = Nodes.name(spec.leader()) + " never came to lead, so the trial didn't start";
            finish();
        } else {
            boolean asks = leader != Nodes.NONE && leader != spec.leader() && now - lastTransferAt > 2 * timeoutNanos;
            if (asks) {
                operator.transfer(spec.leader(), false);
            }
            stage.scheduler()
                    .after(spec.timing().heartbeatNanos() / 4 + 1, () -> awaitLeader(asks ? now : lastTransferAt));
        }
    }

    private void begin() {
        if (spec.isCyclic()) {
            cycles.start();
        } else {
            faults.start();
        }
        stalls.start();
        load.start();
        if (cast != null) {
            cast.actors().start();
        }
        stage.clock().at(spec.durationNanos(), this::end);
    }

    private void reached(TrialSpec.Until milestone) {
        if (milestone == spec.until()) {
            stage.clock().at(stage.clock().now(), this::end);
        }
    }

    private void end() {
        stage.clock().end();
        operator.silence();
        if (spec.isCyclic() && cycles.finished() < spec.cycles()) {
            undecided = "only " + cycles.finished() + " of " + spec.cycles() + " cycles had ended when the trial did";
        }
        if (spec.ending() == TrialSpec.Ending.RECOVER) {
            new Recovery(stage, load, isVirtual, this::announce, this::finish).start();
        } else {
            drain();
        }
    }

    /** Operations that are under way get their deadline, or the last few of every trial would count as failed. */
    private void drain() {
        boolean isQuiet = load.isIdle() && !failovers.awaitsAnnouncement();
        if (isQuiet
                || stage.clock().now() - stage.clock().endNanos()
                        >= spec.workload().deadlineNanos()) {
            finish();
        } else {
            stage.scheduler().after(spec.workload().deadlineNanos() / 100 + 1, this::drain);
        }
    }

    private void finish() {
        if (isFinished) {
            return;
        }
        isFinished = true;
        finishNanos = stage.scheduler().now();
        if (stage.clock().isRunning()) {
            stage.clock().end();
        }
        if (stage.clock().hasStarted()) {
            elections.finish();
            failovers.finish();
            operator.finish();
            costs.finish(load.hasWrites());
            load.finish();
            stall = stalls.finish();
            if (cast != null) {
                cast.actors().finish();
            }
        }
        stage.measurements().close();
        onFinished.run();
    }
}
