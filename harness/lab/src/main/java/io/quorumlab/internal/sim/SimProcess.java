package io.quorumlab.internal.sim;

import io.quorumlab.api.Bytes;
import io.quorumlab.api.Nodes;
import io.quorumlab.internal.host.Disk;
import io.quorumlab.internal.host.Host;
import io.quorumlab.internal.node.NodeServer;
import java.util.ArrayDeque;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The simulated host of one node, from its start until it stops. The inputs that queue while it is busy or paused make one
 * turn. As on an event loop, which reads a little from each socket in turn, a backlog from clients doesn't hold up what
 * peers send.
 */
public final class SimProcess implements Host {
    private static final long NO_WAKE = Long.MAX_VALUE;

    public final int node;

    /** The connection to each peer that this process knows of. It lags the network's view while inputs queue. */
    final @Nullable SimConnection[] connections = new SimConnection[Nodes.SLOTS];

    private final Kernel kernel;
    private final SimMachine machine;
    private final Disk disk;
    private final ArrayDeque<Runnable> queued = new ArrayDeque<>();
    private final ArrayDeque<Runnable> requests = new ArrayDeque<>();
    private final ArrayDeque<Runnable> completions = new ArrayDeque<>();
    private @Nullable NodeServer server;
    private boolean isAlive = true;
    private boolean isPaused;
    private boolean isBusy;
    private boolean isTurnOpen;
    private long wakeAt = NO_WAKE;

    SimProcess(Kernel kernel, int node, SimMachine machine) {
        this.kernel = kernel;
        this.node = node;
        this.machine = machine;
        this.disk = machine.disk().attach(this::completion);
    }

    void start(NodeServer recovered) {
        server = recovered;
        machine.clock().onChange = this::wake;
        input(recovered::start);
    }

    public NodeServer server() {
        return Objects.requireNonNull(server);
    }

    public boolean isConnectedTo(int peer) {
        return connections[peer] != null;
    }

    boolean isAlive() {
        return isAlive;
    }

    void die() {
        isAlive = false;
        queued.clear();
        requests.clear();
        completions.clear();
        machine.disk().kill();
    }

    public boolean isPaused() {
        return isPaused;
    }

    public void setPaused(boolean paused) {
        isPaused = paused;
        wake();
    }

    void onDeadline(long deadline) {
        if (wakeAt == deadline) {
            wake();
        }
    }

    /** Has a turn at once, in which the node asks anew when to be woken. */
    private void wake() {
        wakeAt = NO_WAKE;
        serve(machine.messageCostNanos() == 0 ? queued.size() : 0, 0);
    }

    /** An input that costs no processor time. */
    public void input(Runnable input) {
        if (isAlive && (isPaused || isBusy)) {
            queued.add(input);
        } else {
            inputUnlessPaused(input);
        }
    }

    /** An input that never waits: a paused process needs no word of bytes that it will find in its socket anyway. */
    void inputUnlessPaused(Runnable input) {
        if (isAlive && !isPaused) {
            kernel.scheduler.runInput(this, input);
        }
    }

    /** A finished disk job. An event loop runs those in every pass, however much is waiting in its sockets. */
    private void completion(Runnable input) {
        if (isAlive && machine.messageCostNanos() > 0 && (isBusy || isPaused)) {
            completions.add(input);
        } else {
            input(input);
        }
    }

    /** A message from a peer. */
    void message(Runnable input) {
        charge(queued, input);
    }

    void request(Runnable input) {
        charge(requests, input);
    }

    private void charge(ArrayDeque<Runnable> queue, Runnable input) {
        if (machine.messageCostNanos() == 0) {
            input(input);
        } else if (isAlive) {
            queue.add(input);
            work();
        }
    }

    /** Spends the processor time that the queued inputs cost, and only then lets them take effect. */
    private void work() {
        if (!isBusy && !isPaused && !(queued.isEmpty() && requests.isEmpty())) {
            isBusy = true;
            long costNanos = machine.messageCostNanos();
            long perTurn = Math.max(1, NodeServer.longestTurnNanos(kernel.timing) / Math.max(1, costNanos));
            long inputs = Math.min(queued.size(), perTurn);
            long requested = Math.min(requests.size(), perTurn);
            kernel.events.after((inputs + requested) * costNanos, () -> {
                isBusy = false;
                serve(inputs, requested);
            });
        }
    }

    private void serve(long inputs, long requested) {
        inputUnlessPaused(() -> {
            while (!completions.isEmpty()) {
                completions.removeFirst().run();
            }
            for (long i = 0; i < inputs; i++) {
                queued.removeFirst().run();
            }
            for (long i = 0; i < requested; i++) {
                requests.removeFirst().run();
            }
        });
        work();
    }

    /** Returns false if a turn was open already. */
    boolean openTurn() {
        boolean wasOpen = isTurnOpen;
        isTurnOpen = true;
        return !wasOpen;
    }

    public void endTurn() {
        isTurnOpen = false;
        if (isAlive && !isPaused) {
            server().endTurn();
        }
    }

    @Override
    public long now() {
        return machine.clock().now();
    }

    @Override
    public void wakeAt(long nanos) {
        if (nanos < wakeAt) {
            wakeAt = nanos;
            kernel.events.add(machine.clock().trueTimePast(nanos), new Event.Timer(this, nanos));
        }
    }

    @Override
    public void send(int peer, Bytes frame) {
        Host.checkMessage(frame);
        SimConnection connection = connections[peer];
        if (connection != null) {
            connection.send(frame);
        }
    }

    @Override
    public Disk disk() {
        return disk;
    }
}
