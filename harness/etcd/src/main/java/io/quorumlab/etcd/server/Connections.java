package io.quorumlab.etcd.server;

import io.quorumlab.internal.vertx.net.ConnectionLimiter;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpConnection;
import io.vertx.core.http.HttpVersion;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The open connections and calls, within their limits. When they hold too many bytes, the client that holds most is dropped. */
final class Connections {
    static final int MAX_CONNECTIONS = 1024;
    static final int MAX_CALLS = 16_384;

    /** For unsent responses, and again for partly received requests. */
    static final long MAX_HELD_BYTES = 64 << 20;

    private static final Logger LOG = LoggerFactory.getLogger(EtcdServer.class);

    private final Map<HttpConnection, Client> clients = new LinkedHashMap<>();
    private int calls;
    private long unsentBytes;

    /** One connection. */
    final class Client {
        private final HttpConnection connection;
        private final ConnectionLimiter.Slot slot;
        private final Set<Call> open = new LinkedHashSet<>();
        private long unsent;
        private boolean isClosed;

        private Client(HttpConnection connection) {
            this.connection = connection;
            this.slot = ConnectionLimiter.slotOf(connection);
        }

        /** Returns false if there are too many calls, counting this one. */
        boolean add(Call call) {
            slot.touch();
            open.add(call);
            return ++calls <= MAX_CALLS;
        }

        void remove(Call call) {
            calls -= open.remove(call) ? 1 : 0;
        }

        /** Makes room for a response, which may be the end of this client. */
        void queue(long bytes) {
            release(-bytes);
            while (unsentBytes > MAX_HELD_BYTES) {
                dropWorst(client -> client.unsent, "responses that it has not taken");
            }
        }

        void release(long bytes) {
            if (!isClosed) {
                unsent -= bytes;
                unsentBytes -= bytes;
            }
        }

        private long partial() {
            return open.stream().mapToLong(Call::partialBytes).sum();
        }

        private void forget() {
            release(unsent);
            isClosed = true;
            clients.remove(connection);
            List.copyOf(open).forEach(Call::abandon);
        }
    }

    void admit(HttpConnection connection) {
        Client client = new Client(connection);
        if (connection.protocolVersion() != HttpVersion.HTTP_2) {
            client.slot.close();
            return;
        }
        client.slot.admit();
        clients.put(connection, client);
        connection.closeHandler(closed -> client.forget());
        connection.exceptionHandler(e -> LOG.debug("a connection failed: {}", e.toString()));
    }

    /** Null if it has been dropped. */
    @Nullable
    Client of(HttpConnection connection) {
        return clients.get(connection);
    }

    List<Call> calls() {
        return clients.values().stream().flatMap(client -> client.open.stream()).toList();
    }

    /** Call it often: the gRPC library gathers requests without a word. */
    void checkPartialRequests() {
        while (clients.values().stream().mapToLong(Client::partial).sum() > MAX_HELD_BYTES) {
            dropWorst(Client::partial, "unfinished requests");
        }
    }

    /** A client must answer, so one that only watches is never taken for idle. */
    void ping() {
        List.copyOf(clients.keySet()).forEach(connection -> connection.ping(Buffer.buffer(new byte[8])));
    }

    private void dropWorst(ToLongFunction<Client> held, String what) {
        Client worst =
                clients.values().stream().max(Comparator.comparingLong(held)).orElseThrow();
        LOG.warn(
                "dropped {}, which held {} bytes of {}",
                worst.connection.remoteAddress(),
                held.applyAsLong(worst),
                what);
        worst.forget();
        worst.slot.close();
    }
}
