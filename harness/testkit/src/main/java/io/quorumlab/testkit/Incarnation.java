package io.quorumlab.testkit;

import io.quorumlab.api.Bytes;
import io.quorumlab.api.Nodes;
import io.quorumlab.internal.host.Disk;
import io.quorumlab.internal.host.Host;
import io.quorumlab.internal.node.Node;
import io.quorumlab.internal.node.NodeObserver;
import io.quorumlab.internal.node.PeerMessage;
import io.quorumlab.internal.sim.SimDisk;
import io.quorumlab.internal.storage.LogOp;
import io.quorumlab.kv.KvStore;
import io.quorumlab.spi.Rng;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** One life of a scripted node's process: the host that it runs on. Each input is a turn of its own. */
final class Incarnation implements Host {
    private static final long NEVER = Long.MAX_VALUE;

    final KvStore store = new KvStore();
    final ScriptedTimers timers = new ScriptedTimers();
    final Node<?> node;

    private final Scenario scenario;
    private final int id;
    private final DriftingClock clock;
    private final Disk disk;
    private final List<Consumer<Node<?>>> backlog = new ArrayList<>();
    private boolean paused;
    private long wakeAt = NEVER;
    private long ledEpoch;
    private long syncs;
    private Object leaving = "";

    Incarnation(Scenario scenario, int id, DriftingClock clock, SimDisk machineDisk, Rng random) {
        this.scenario = scenario;
        this.id = id;
        this.clock = clock;
        this.disk = machineDisk.attach(completion -> input(unused -> completion.run()));
        try {
            NodeObserver observer = scenario.observe(id, new Watcher());
            this.node = Node.recover(
                    timers.intercept(scenario.protocol), scenario.config(id), store, random, observer, this);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Runs a turn, or keeps the input for later if the process is paused. */
    void input(Consumer<Node<?>> input) {
        if (paused) {
            backlog.add(input);
        } else {
            scenario.guarded(id, () -> {
                input.accept(node);
                node.endTurn();
            });
        }
    }

    void setPaused(boolean pause) {
        paused = pause;
        if (!pause) {
            List<Consumer<Node<?>>> inputs = List.copyOf(backlog);
            backlog.clear();
            input(awake -> inputs.forEach(input -> input.accept(awake)));
        }
    }

    boolean isPaused() {
        return paused;
    }

    /** The epoch that it believes it leads, or 0. */
    long ledEpoch() {
        return ledEpoch;
    }

    long syncs() {
        return syncs;
    }

    /** Gives the node the turn that it asked for, if that is due. */
    boolean wakeIfDue() {
        if (paused || wakeAt > now()) {
            return false;
        }
        wakeAt = NEVER;
        input(unused -> {});
        return true;
    }

    /** The true time of its next deadline of any kind. */
    long nextDeadline() {
        List<ScriptedTimers.Scripted> armed = timers.armed();
        long next = Math.min(wakeAt, armed.isEmpty() ? NEVER : armed.get(0).deadline());
        return paused || next == NEVER ? NEVER : clock.trueTimeOf(next);
    }

    void fireIfDue() {
        List<ScriptedTimers.Scripted> armed = timers.armed();
        if (!armed.isEmpty() && armed.get(0).deadline() <= now()) {
            fire(armed.get(0));
        }
    }

    void fire(ScriptedTimers.Scripted timer) {
        note("timer", timer.name(), "fires");
        input(unused -> timer.expire());
    }

    @Override
    public long now() {
        return clock.now();
    }

    @Override
    public void wakeAt(long nanos) {
        wakeAt = Math.min(wakeAt, nanos);
    }

    @Override
    public void send(int peer, Bytes frame) {
        if (PeerMessage.isUpkeep(frame)) {
            scenario.sendUpkeep(id, peer, frame);
        } else {
            scenario.links.send(id, peer, leaving, frame);
        }
    }

    @Override
    public Disk disk() {
        return disk;
    }

    private void note(Object... parts) {
        scenario.note(id, parts);
    }

    private final class Watcher implements NodeObserver {
        @Override
        public void sent(int to, Object message, Bytes frame) {
            leaving = message;
        }

        @Override
        public void wrote(LogOp op) {
            note("writes", op);
        }

        @Override
        public void synced(long ops) {
            syncs++;
            note("has synced");
        }

        @Override
        public void campaigning(long round, String reason) {
            note("campaigns in round", round, "(" + reason + ")");
        }

        @Override
        public void leading(long epoch) {
            ledEpoch = epoch;
            note("leads epoch", epoch);
        }

        @Override
        public void following(int leader) {
            ledEpoch = 0;
            note("follows", Nodes.name(leader));
        }

        @Override
        public void committed(long from, long through) {
            note("commits through", through);
        }

        @Override
        public void marked(String name) {
            scenario.node(id).countMark(name);
            note("[" + name + "]");
        }
    }
}
