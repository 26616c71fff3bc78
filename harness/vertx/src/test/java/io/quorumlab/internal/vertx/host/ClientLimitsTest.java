package io.quorumlab.internal.vertx.host;

import static org.assertj.core.api.Assertions.assertThat;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.quorumlab.api.Bytes;
import io.quorumlab.api.Nodes;
import io.quorumlab.api.ReadMode;
import io.quorumlab.internal.client.ClientCodec;
import io.quorumlab.internal.client.Reply;
import io.quorumlab.internal.client.Request;
import io.quorumlab.internal.vertx.FreePorts;
import io.quorumlab.internal.vertx.fixture.Wire;
import io.quorumlab.internal.vertx.net.ConnectionLimiter;
import io.quorumlab.internal.vertx.net.Hello;
import io.quorumlab.kv.KvCommand;
import io.quorumlab.kv.KvStore;
import io.quorumlab.spi.Decoder;
import io.quorumlab.spi.Encoder;
import io.quorumlab.vertx.ClusterMember;
import io.quorumlab.vertx.NodeMetrics;
import java.io.IOException;
import java.net.SocketException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** What clients without manners can take of a node. */
@Timeout(60)
class ClientLimitsTest {
    private static final Bytes LARGE = Bytes.utf8("large");
    private static final Bytes READ_LARGE = read(LARGE);
    private static final Bytes READ_SMALL = read(Bytes.EMPTY);

    private final List<Wire> wires = new ArrayList<>();
    private final MeterRegistry meters = new SimpleMeterRegistry();
    private ClusterMember member;
    private int port;

    @BeforeEach
    void start(@TempDir Path folder) throws IOException {
        port = FreePorts.next();
        member = ClusterMember.builder("fixed", "test", 1)
                .founder(1, port)
                .folder(folder)
                .firstBoot(true)
                .metrics(new NodeMetrics(meters, 1))
                .start(new KvStore())
                .await();
        member.submit(new KvCommand.Put(LARGE, Bytes.wrap(new byte[1 << 20])).encode())
                .await();
    }

    @AfterEach
    void stop() throws IOException {
        for (Wire wire : wires) {
            wire.close();
        }
        member.close().await();
    }

    @Test
    void aClientThatDoesNotReadIsDroppedAndTheRestOfItsQueriesAreNotRun() throws IOException {
        Wire deaf = client();
        Bytes throughTheLog = encode(new Request.Read(0, ReadMode.LOG, false, new KvCommand.Get(LARGE).encode()));
        deaf.send(Collections.nCopies(900, throughTheLog).toArray(Bytes[]::new));
        deaf.awaitEnd();
        assertIsServed(client());
        assertThat(meters.get("quorumlab.reads").counter().count()).isBetween(32.0, 800.0);
    }

    @Test
    void clientsThatEachStayWithinTheirLimitShareAnother() throws IOException {
        for (int i = 0; i < 6; i++) {
            client().send(Collections.nCopies(30, READ_LARGE).toArray(Bytes[]::new));
        }
        List<Wire> slow = List.copyOf(wires);
        assertIsServed(client());
        assertThat(slow.stream()
                        .filter(wire -> isAnswered(wire, new byte[0], 30))
                        .count())
                .isBetween(1L, 5L);
    }

    @Test
    void requestsThatNeverEndShareThatLimit() throws IOException {
        byte[] whole = Wire.framed(read(Bytes.wrap(new byte[2_000_000])));
        for (int i = 0; i < 48; i++) {
            try {
                client().write(Arrays.copyOf(whole, whole.length - 1));
            } catch (SocketException dropped) {
                // It is counted below.
            }
        }
        List<Wire> stalled = List.copyOf(wires);
        assertIsServed(client());
        byte[] lastByte = {whole[whole.length - 1]};
        assertThat(stalled.stream()
                        .filter(wire -> isAnswered(wire, lastByte, 1))
                        .count())
                .isBetween(20L, 47L);
    }

    @Test
    void oneConnectionTooManyClosesTheIdlest() throws IOException {
        Wire active = client();
        Wire idle = client();
        assertIsServed(idle);
        while (wires.size() < ServedClients.MAX_CONNECTIONS) {
            client();
        }
        assertIsServed(active);
        assertIsServed(client());
        idle.awaitEnd();
        assertIsServed(active);
    }

    @Test
    void socketsThatSayNothingCannotLockOthersOut() throws IOException {
        while (wires.size() < ConnectionLimiter.MAX_PENDING) {
            wires.add(new Wire(port));
        }
        assertIsServed(client());
        assertThat(wires.get(0).isSilent()).isFalse();
    }

    private Wire client() throws IOException {
        Wire wire = Wire.open(port, Hello.ofClient("test", "fixed", Nodes.NONE, 1));
        wires.add(wire);
        return wire;
    }

    private static boolean isAnswered(Wire wire, byte[] rest, int frames) {
        try {
            wire.write(rest);
            for (int i = 0; i < frames; i++) {
                wire.receive();
            }
            return true;
        } catch (IOException ended) {
            return false;
        }
    }

    private static void assertIsServed(Wire wire) throws IOException {
        wire.send(READ_SMALL);
        assertThat(ClientCodec.REPLIES.decode(new Decoder(wire.receive()))).isInstanceOf(Reply.Done.class);
    }

    private static Bytes read(Bytes key) {
        return encode(new Request.Read(0, ReadMode.LOCAL, true, new KvCommand.Get(key).encode()));
    }

    private static Bytes encode(Request request) {
        Encoder out = new Encoder();
        ClientCodec.REQUESTS.encode(request, out);
        return out.toBytes();
    }
}
