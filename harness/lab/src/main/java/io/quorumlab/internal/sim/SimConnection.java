package io.quorumlab.internal.sim;

import io.quorumlab.api.Bytes;
import io.quorumlab.api.Scheduler;
import io.quorumlab.internal.node.PeerMessage;
import java.util.ArrayDeque;

/** What TCP gives two processes: order without gaps, stalls while a wire is cut, and a lost suffix when it breaks. */
final class SimConnection {
    /** More than this unsent or in flight in one direction breaks the connection. */
    private static final long MAX_QUEUED_BYTES = 64L << 20;

    /** Ends a direction's frames. A node's own are never empty. */
    private static final Bytes CLOSE = Bytes.EMPTY;

    private static final long NEVER = Long.MAX_VALUE;

    private final SimNetwork network;
    private final Scheduler scheduler;
    private final Direction forward;
    private final Direction backward;

    SimConnection(SimNetwork network, Scheduler scheduler, SimProcess a, SimProcess b) {
        this.network = network;
        this.scheduler = scheduler;
        this.forward = new Direction(a, b);
        this.backward = new Direction(b, a);
    }

    /** Tells both ends, and first tells one that still believes in an earlier connection that it is gone. */
    void open() {
        forward.tellSenderOpen();
        backward.tellSenderOpen();
    }

    boolean isHealthy() {
        return !forward.isLost && !backward.isLost && forward.sender.isAlive() && backward.sender.isAlive();
    }

    void send(SimProcess sender, Bytes frame) {
        from(sender.node).send(frame);
    }

    /** Loses what is in flight. {@code noticer} hears of it now, and so does the other end unless {@code oneEnd}. */
    void reset(int noticer, boolean oneEnd) {
        forward.lose();
        backward.lose();
        from(noticer).tellSenderClosed();
        if (!oneEnd) {
            from(noticer).opposite().tellSenderClosed();
        }
    }

    /** A killed process's kernel sends what it was given, and then closes. */
    void closeFrom(int node) {
        from(node).sendClose();
    }

    /** A power loss takes what is waiting to be sent or sent again, but not what is already on the wire. */
    void powerLost(int node) {
        Direction direction = from(node);
        direction.powerLostAt = scheduler.now();
        if (!direction.stalled.isEmpty()) {
            direction.lose();
        }
    }

    /** The wire from {@code node} has been restored, so what was stalled is sent again. */
    void resumeFrom(int node) {
        Direction direction = from(node);
        scheduler.after(direction.wire.drawDelay(), direction::deliverStalled);
    }

    private Direction from(int node) {
        return forward.sender.node == node ? forward : backward;
    }

    private final class Direction {
        final SimProcess sender;
        final SimProcess receiver;
        final SimLink wire;
        final ArrayDeque<Bytes> stalled = new ArrayDeque<>();
        long queuedBytes;
        boolean isLost;
        long powerLostAt = NEVER;

        /** For how long the wire will have been busy without a pause, since the last partial frame that it showed. */
        long busyNanos;

        Direction(SimProcess sender, SimProcess receiver) {
            this.sender = sender;
            this.receiver = receiver;
            this.wire = network.wire(sender.node, receiver.node);
            wire.clear();
        }

        Direction opposite() {
            return this == forward ? backward : forward;
        }

        void send(Bytes frame) {
            if (PeerMessage.isUpkeep(frame)) {
                queuedBytes += frame.length();
                scheduler.after(0, () -> arrive(frame));
                return;
            }
            if (isLost || !receiver.isAlive() || network.isMislaid(wire, frame)) {
                return;
            }
            if (queuedBytes > MAX_QUEUED_BYTES) {
                lose();
                // Later, since the sender is in the middle of a turn.
                scheduler.after(0, () -> network.overflowed(SimConnection.this, sender.node, receiver.node));
                return;
            }
            queuedBytes += frame.length();
            long now = scheduler.now();
            busyNanos = wire.freeAt() < now ? 0 : busyNanos;
            long previous = wire.lastArrival();
            long arrival = wire.arrival(now, frame.length());
            long leftAt = wire.freeAt();
            long wireNanos = wire.nanosFor(frame.length());
            if (busyNanos + wireNanos >= network.readNanos()) {
                trickle(
                        Math.max(previous, arrival - wireNanos + network.readNanos() - busyNanos),
                        arrival,
                        arrival - leftAt);
            }
            busyNanos = (busyNanos + wireNanos) % network.readNanos();
            scheduler.at(arrival, () -> {
                if (leftAt <= powerLostAt) {
                    arrive(frame);
                }
            });
        }

        /** Shows the receiver the bytes of a frame as they arrive, as reads from a socket would. */
        private void trickle(long at, long wholeAt, long delayNanos) {
            scheduler.at(Math.min(at, wholeAt), () -> {
                if (isLost || at - delayNanos > powerLostAt) {
                    return;
                }
                if (!wire.isCut && stalled.isEmpty()) {
                    receiver.partialFrame(() -> {
                        if (receiver.connections[sender.node] == SimConnection.this) {
                            receiver.server().onPartialFrame(sender.node);
                        }
                    });
                }
                if (at + network.readNanos() < wholeAt) {
                    trickle(at + network.readNanos(), wholeAt, delayNanos);
                }
            });
        }

        void sendClose() {
            scheduler.at(wire.arrival(scheduler.now(), 0), () -> arrive(CLOSE));
        }

        private void arrive(Bytes frame) {
            if (isLost) {
                return;
            }
            if (!wire.isCut && stalled.isEmpty()) {
                deliver(frame);
            } else if (powerLostAt != NEVER) {
                lose();
            } else {
                stalled.add(frame);
            }
        }

        private void deliver(Bytes frame) {
            queuedBytes -= frame.length();
            if (frame.isEmpty()) {
                opposite().tellSenderClosed();
            } else if (receiver.takesMessagesAtOnce()) {
                handOver(frame);
                receiver.openTurn();
            } else {
                receiver.message(() -> handOver(frame));
            }
        }

        private void handOver(Bytes frame) {
            if (receiver.connections[sender.node] == SimConnection.this) {
                receiver.server().onFrame(sender.node, frame);
            }
        }

        void deliverStalled() {
            while (!wire.isCut && !stalled.isEmpty()) {
                deliver(stalled.removeFirst());
            }
        }

        void lose() {
            isLost = true;
            stalled.clear();
        }

        void tellSenderOpen() {
            sender.input(() -> {
                if (sender.connections[receiver.node] != null) {
                    sender.server().onPeerDown(receiver.node);
                }
                sender.connections[receiver.node] = SimConnection.this;
                sender.server().onPeerUp(receiver.node);
            });
        }

        void tellSenderClosed() {
            sender.input(() -> {
                if (sender.connections[receiver.node] == SimConnection.this) {
                    sender.connections[receiver.node] = null;
                    sender.server().onPeerDown(receiver.node);
                }
            });
        }
    }
}
