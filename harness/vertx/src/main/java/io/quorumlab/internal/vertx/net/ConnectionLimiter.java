package io.quorumlab.internal.vertx.net;

import com.sun.management.UnixOperatingSystemMXBean;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.util.AttributeKey;
import io.quorumlab.internal.vertx.Loop;
import io.vertx.core.http.HttpConnection;
import io.vertx.core.net.impl.ConnectionBase;
import java.lang.management.ManagementFactory;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Bounds the connections of one listening port, so that they never take the files that a node needs for its log and its peers.
 *
 * <p>A connection is <em>pending</em> from its accept until the port's server has found it to be a client or a peer. Pending ones
 * have a limit of their own, so silent sockets only ever displace each other. Of the files that the process may open, its ports
 * share a quarter for pending connections and half for clients.
 *
 * <p>This runs on the accepting thread, which would otherwise go on opening files while the server's event loop is busy.
 */
@SuppressWarnings(
        "FutureReturnValueIgnored") // Netty reports a task that fails, and nothing can be done about a close that does.
public final class ConnectionLimiter extends ChannelInboundHandlerAdapter {
    public static final int MAX_PENDING = 256;

    private static final long FREE_FILES =
            ManagementFactory.getOperatingSystemMXBean() instanceof UnixOperatingSystemMXBean system
                    ? system.getMaxFileDescriptorCount() - system.getOpenFileDescriptorCount()
                    : Long.MAX_VALUE;
    private static final AttributeKey<Slot> SLOT = AttributeKey.valueOf(Slot.class.getName());

    /** Those of this process that listen. It is also the lock for all their sets. */
    private static final Set<ConnectionLimiter> PORTS = new LinkedHashSet<>();

    private final int maxClients;
    private final Set<Slot> pending = new LinkedHashSet<>();
    private final Set<Slot> clients = new LinkedHashSet<>();

    ConnectionLimiter(int maxClients) {
        this.maxClients = maxClients;
    }

    public static Slot slotOf(HttpConnection connection) {
        return slotOf(((ConnectionBase) connection).channel());
    }

    static Slot slotOf(Channel accepted) {
        return accepted.attr(SLOT).get();
    }

    @Override
    public void handlerAdded(ChannelHandlerContext listener) {
        synchronized (PORTS) {
            PORTS.add(this);
        }
    }

    @Override
    public void handlerRemoved(ChannelHandlerContext listener) {
        synchronized (PORTS) {
            PORTS.remove(this);
        }
    }

    @Override
    public void channelRead(ChannelHandlerContext listener, Object accepted) {
        Channel channel = (Channel) accepted;
        Slot slot = new Slot();
        synchronized (PORTS) {
            pending.add(slot);
        }
        channel.attr(SLOT).set(slot);
        channel.pipeline().addFirst(slot);
        if (listener.channel().config().isAutoRead()) {
            makeRoom(listener.channel());
        }
        listener.fireChannelRead(channel);
    }

    /**
     * While too many are pending, closes the oldest eighth and accepts no more. It waits a millisecond for each that it closes, so
     * under a steady flood a handshake has about as many milliseconds as there are places.
     */
    private void makeRoom(Channel listener) {
        synchronized (PORTS) {
            long places = Math.min(MAX_PENDING, FREE_FILES / 4 / Math.max(1, PORTS.size()));
            boolean isFull = listener.isOpen() && pending.size() > places;
            listener.config().setAutoRead(!isFull);
            if (isFull) {
                long batch = places / 8 + 1;
                pending.stream().limit(batch).forEach(Slot::close);
                listener.eventLoop().schedule(() -> makeRoom(listener), batch, TimeUnit.MILLISECONDS);
            }
        }
    }

    private void closeIdlestClient() {
        Slot idlest = Collections.min(clients, Comparator.comparingLong(slot -> slot.usedAt));
        clients.remove(idlest);
        // Its file counts until its event loop has closed it.
        pending.add(idlest);
        idlest.close();
    }

    /** One accepted connection. */
    public final class Slot extends ChannelInboundHandlerAdapter {
        /** Null until the connection has reached its event loop. */
        private @Nullable ChannelHandlerContext context;

        private @Nullable Future<?> deadline;
        private boolean isClosing;
        private volatile long usedAt = Long.MIN_VALUE;

        private Slot() {}

        @Override
        public void handlerAdded(ChannelHandlerContext added) {
            synchronized (PORTS) {
                context = added;
                deadline = added.executor().schedule(this::close, Handshake.TIMEOUT_NANOS, TimeUnit.NANOSECONDS);
                if (isClosing) {
                    added.executor().execute(added::close);
                }
            }
            added.channel().closeFuture().addListener(closed -> release());
        }

        /**
         * Counts it as a client. One too many closes the port's idlest, so clients that vanished can't lock others out. If it is
         * the process that has too many, the port with the most gives one up.
         */
        public void admit() {
            synchronized (PORTS) {
                if (isClosing || !pending.contains(this)) {
                    return;
                }
                release();
                clients.add(this);
                if (clients.size() > maxClients) {
                    closeIdlestClient();
                } else if (PORTS.stream().mapToLong(port -> port.clients.size()).sum() > FREE_FILES / 2) {
                    Collections.max(PORTS, Comparator.comparingInt(port -> port.clients.size()))
                            .closeIdlestClient();
                }
            }
        }

        /** Notes a request. A client that has made none is idler than any that has. */
        public void touch() {
            usedAt = Loop.trueNanos();
        }

        /** Closes it past TLS and HTTP, whose orderly close would wait for a client that may never read again. */
        public void close() {
            synchronized (PORTS) {
                ChannelHandlerContext first = context;
                if (first != null && !isClosing) {
                    // Later, so that no handler runs under the lock.
                    first.executor().execute(first::close);
                }
                isClosing = true;
            }
        }

        /** Stops counting it: it has closed, or it is a peer's, of which a node keeps only one each. */
        public void release() {
            synchronized (PORTS) {
                pending.remove(this);
                clients.remove(this);
                if (deadline != null) {
                    deadline.cancel(false);
                }
            }
        }
    }
}
