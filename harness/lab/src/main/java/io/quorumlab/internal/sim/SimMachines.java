package io.quorumlab.internal.sim;

import io.quorumlab.api.Nodes;
import io.quorumlab.api.Scheduler;
import io.quorumlab.internal.client.ClientLinks;
import io.quorumlab.internal.fault.LinkCondition;
import io.quorumlab.internal.fault.NodeCondition;
import io.quorumlab.internal.node.NodeServer;
import io.quorumlab.internal.spec.TrialSpec;
import io.quorumlab.internal.trial.Boot;
import io.quorumlab.internal.trial.Machines;
import io.quorumlab.spi.Invariant;
import io.quorumlab.spi.Rng;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The simulated machines of one trial, and the loop that runs them. */
final class SimMachines implements Machines {
    /** More steps than this at one instant, or more events pending, is a run that will never end. */
    private static final int MAX_STEPS = 3_000_000;

    private static final long MAX_CLOCK_ORIGIN_NANOS = 1_000_000_000_000L;

    private final EventQueue events = new EventQueue();
    private final TrialSpec spec;
    private final Rng random;
    private final UnaryOperator<NodeServer> decorate;
    private final Simulator.ClientDecorator decorateClient;
    private final SimNetwork network;
    private final @Nullable Machine[] machines = new Machine[Nodes.SLOTS];
    private final List<SimClientLinks> clients = new ArrayList<>();
    private final ArrayDeque<SimProcess> openTurns = new ArrayDeque<>();
    private long running;
    private boolean isStopped;

    private final class Machine {
        final SimClock clock;
        final SimDisk disk;

        @Nullable
        SimProcess process;

        boolean hasPower = true;

        Machine(int node) {
            clock = new SimClock(events, random.fork("clock", node).between(0, MAX_CLOCK_ORIGIN_NANOS));
            disk = new SimDisk(events, spec.syncNanos(), random.fork("disk", node));
        }
    }

    SimMachines(
            TrialSpec spec, Rng random, UnaryOperator<NodeServer> decorate, Simulator.ClientDecorator decorateClient) {
        this.decorateClient = decorateClient;
        this.spec = spec;
        this.random = random;
        this.decorate = decorate;
        this.network = new SimNetwork(events, spec, random.fork("network", 0), this::process);
    }

    /** Runs until {@link #stop}. Turns end once nothing more is due at the present instant. */
    void run() {
        int steps = 0;
        while (!isStopped) {
            if (events.nextNanos() > events.now() && !openTurns.isEmpty()) {
                openTurns.removeFirst().endTurn();
            } else {
                steps = events.nextNanos() > events.now() ? 0 : steps;
                events.runNext();
            }
            if (++steps > MAX_STEPS || events.size() > MAX_STEPS) {
                throw new Invariant.Broken("spin", "events keep coming while time hardly advances");
            }
        }
        isStopped = false;
    }

    void stop() {
        isStopped = true;
    }

    @Nullable
    SimProcess process(int node) {
        return machine(node).process;
    }

    boolean hasPower(int node) {
        return machine(node).hasPower;
    }

    @Override
    public Scheduler scheduler() {
        return events;
    }

    @Override
    public void start(Boot boot) {
        int node = boot.node();
        Machine machine = machine(node);
        SimProcess process = new SimProcess(node, events, machine.clock, machine.disk, spec, openTurns::add);
        machine.process = process;
        machine.hasPower = true;
        running |= Nodes.of(node);
        try {
            process.boot(decorate.apply(boot.recover(process)));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        network.started(node, running);
        clients.forEach(client -> client.onRepair(node));
    }

    @Override
    public void crash(int node) {
        end(node, true);
        machine(node).hasPower = false;
        machine(node).disk.crash();
        clients.forEach(client -> client.onCrash(node));
    }

    @Override
    public void kill(int node) {
        end(node, false);
        machine(node).disk.kill();
        clients.forEach(client -> client.refuse(node));
    }

    private void end(int node, boolean losesPower) {
        Objects.requireNonNull(process(node)).die();
        machine(node).process = null;
        running = Nodes.without(running, node);
        network.stopped(node, running, losesPower);
    }

    @Override
    public void setPaused(int node, boolean paused) {
        Objects.requireNonNull(process(node)).setPaused(paused);
    }

    @Override
    public void setCut(int from, int to, boolean cut) {
        network.setCut(from, to, cut);
        for (SimClientLinks client : clients) {
            client.onRepair(from);
            client.onRepair(to);
        }
    }

    @Override
    public void reset(int from, int to, boolean oneEnd) {
        network.reset(from, to, oneEnd);
    }

    @Override
    public void set(int node, NodeCondition condition, double value) {
        switch (condition) {
            case EXTRA_SYNC_NANOS -> machine(node).disk.setExtraSyncNanos((long) value);
            case CLOCK_RATE -> {
                machine(node).clock.setRate(value);
                SimProcess process = process(node);
                if (process != null) {
                    process.wake();
                }
            }
        }
    }

    @Override
    public void set(long senders, long receivers, LinkCondition condition, double value) {
        network.conditions().set(senders, receivers, condition, value);
    }

    @Override
    public ClientLinks connectClient(int beside, ClientLinks.Inbox inbox) {
        return decorateClient.connect(events, decorated -> newLinks(beside, decorated), inbox);
    }

    private ClientLinks newLinks(int beside, ClientLinks.Inbox inbox) {
        SimClientLinks links =
                new SimClientLinks(this, network, spec.network(), random.fork("client", clients.size()), beside, inbox);
        clients.add(links);
        return links;
    }

    private Machine machine(int node) {
        Machine machine = machines[node];
        if (machine == null) {
            machine = new Machine(node);
            machines[node] = machine;
        }
        return machine;
    }
}
