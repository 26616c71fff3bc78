package io.quorumlab.internal.sim;

import io.quorumlab.api.Bytes;
import io.quorumlab.api.Nodes;
import io.quorumlab.api.Scheduler;
import io.quorumlab.internal.host.Disk;
import io.quorumlab.internal.host.Host;
import io.quorumlab.internal.node.NodeServer;
import io.quorumlab.internal.spec.TrialSpec;
import java.util.ArrayDeque;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One life of one simulated node. The inputs of one instant make one turn, as do those that queue while it is busy. As on
 * an event loop, which reads a little from each socket in turn, a backlog from clients doesn't hold up what peers send.
 */
final class SimProcess implements Host {
    private static final long NO_WAKE = Long.MAX_VALUE;

    final int node;

    /** The connection to each peer that this process knows of. It lags the network's view while inputs queue. */
    final @Nullable SimConnection[] connections = new SimConnection[Nodes.SLOTS];

    private final Scheduler scheduler;
    private final SimClock clock;
    private final Disk disk;
    private final long costNanos;
    private final Consumer<SimProcess> turnOpened;
    private final ArrayDeque<Runnable> queued = new ArrayDeque<>();
    private final ArrayDeque<Runnable> requests = new ArrayDeque<>();

    /** The most that one turn takes from each of the two queues. */
    private final long inputsPerTurn;

    private @Nullable NodeServer server;
    private boolean isAlive = true;
    private boolean isPaused;
    private boolean isBusy;
    private boolean isTurnOpen;
    private long wakeAt = NO_WAKE;

    /** {@code turnOpened} must see to a call of {@link #endTurn} before time moves on. */
    SimProcess(
            int node,
            Scheduler scheduler,
            SimClock clock,
            SimDisk disk,
            TrialSpec spec,
            Consumer<SimProcess> turnOpened) {
        this.node = node;
        this.scheduler = scheduler;
        this.clock = clock;
        this.costNanos = spec.messageCostNanos();
        this.inputsPerTurn = Math.max(1, NodeServer.longestTurnNanos(spec.timing()) / Math.max(1, costNanos));
        this.turnOpened = turnOpened;
        this.disk = disk.attach(this::input);
    }

    void boot(NodeServer recovered) {
        server = recovered;
        run(recovered::start);
    }

    NodeServer server() {
        return Objects.requireNonNull(server);
    }

    boolean isAlive() {
        return isAlive;
    }

    void die() {
        isAlive = false;
        queued.clear();
        requests.clear();
    }

    void setPaused(boolean paused) {
        isPaused = paused;
        wake();
    }

    /** Has a turn at once, in which the node asks anew when to be woken. */
    void wake() {
        wakeAt = NO_WAKE;
        if (!isPaused && isAlive) {
            serve(costNanos == 0 ? queued.size() : 0, 0);
        }
    }

    /** An input that costs no processor time. */
    void input(Runnable input) {
        if (isAlive && (isPaused || isBusy)) {
            queued.add(input);
        } else if (isAlive) {
            run(input);
        }
    }

    /** A paused process needs no word of bytes that it will find in its socket anyway. */
    void partialFrame(Runnable input) {
        if (isAlive && !isPaused) {
            run(input);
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
        if (costNanos == 0) {
            input(input);
        } else if (isAlive) {
            queue.add(input);
            work();
        }
    }

    /** Whether {@link #message} would only run its input and then call {@link #openTurn}. */
    boolean takesMessagesAtOnce() {
        return costNanos == 0 && isAlive && !isPaused;
    }

    void endTurn() {
        isTurnOpen = false;
        if (isAlive && !isPaused) {
            server().endTurn();
        }
    }

    @Override
    public long now() {
        return clock.now();
    }

    @Override
    public void wakeAt(long nanos) {
        if (nanos < wakeAt) {
            wakeAt = nanos;
            scheduler.at(clock.trueTimeOf(nanos), () -> {
                if (wakeAt == nanos) {
                    wake();
                }
            });
        }
    }

    @Override
    public void send(int peer, Bytes frame) {
        SimConnection connection = connections[peer];
        if (connection != null) {
            connection.send(this, frame);
        }
    }

    @Override
    public Disk disk() {
        return disk;
    }

    /** Spends the processor time that the queued inputs cost, and only then lets them take effect. */
    private void work() {
        if (!isBusy && !isPaused && !(queued.isEmpty() && requests.isEmpty())) {
            isBusy = true;
            long inputs = Math.min(queued.size(), inputsPerTurn);
            long requested = Math.min(requests.size(), inputsPerTurn);
            scheduler.after((inputs + requested) * costNanos, () -> {
                isBusy = false;
                if (isAlive && !isPaused) {
                    serve(inputs, requested);
                }
            });
        }
    }

    private void serve(long inputs, long requested) {
        for (long i = 0; i < inputs; i++) {
            queued.removeFirst().run();
        }
        for (long i = 0; i < requested; i++) {
            requests.removeFirst().run();
        }
        openTurn();
        work();
    }

    private void run(Runnable input) {
        input.run();
        openTurn();
    }

    void openTurn() {
        if (!isTurnOpen) {
            isTurnOpen = true;
            turnOpened.accept(this);
        }
    }
}
