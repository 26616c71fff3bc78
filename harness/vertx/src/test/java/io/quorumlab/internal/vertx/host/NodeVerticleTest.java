package io.quorumlab.internal.vertx.host;

import static org.assertj.core.api.Assertions.assertThat;

import io.quorumlab.api.Bytes;
import io.quorumlab.api.Membership;
import io.quorumlab.api.NodeStatus;
import io.quorumlab.api.Nodes;
import io.quorumlab.api.ReadMode;
import io.quorumlab.internal.client.ClientLinks;
import io.quorumlab.internal.client.Reply;
import io.quorumlab.internal.client.Request;
import io.quorumlab.internal.host.Disk;
import io.quorumlab.internal.host.Host;
import io.quorumlab.internal.node.NodeConfig;
import io.quorumlab.internal.node.NodeServer;
import io.quorumlab.internal.vertx.Loop;
import io.quorumlab.internal.vertx.fixture.Wire;
import io.quorumlab.internal.vertx.net.AddressBook;
import io.quorumlab.internal.vertx.net.Connection;
import io.quorumlab.internal.vertx.net.Hello;
import io.quorumlab.internal.vertx.net.TcpClientLinks;
import io.quorumlab.spi.Decoder;
import io.quorumlab.spi.MalformedException;
import io.quorumlab.spi.Rng;
import io.quorumlab.spi.Settings;
import io.vertx.core.Vertx;
import io.vertx.core.net.SocketAddress;
import io.vertx.junit5.VertxExtension;
import java.io.IOException;
import java.net.ServerSocket;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** The host's contract, with a stub for the node and hand-played peers. The node is n2: it dials n1, and n3 dials it. */
@ExtendWith(VertxExtension.class)
class NodeVerticleTest {
    private static final long FOUNDERS = Nodes.upTo(3);
    private static final String TERMS = "no lease, limits.sessions at 4096 and the options {}";
    private static final Hello N3 = new Hello("test", "stub", "", false, 3, 2, FOUNDERS, TERMS, "127.0.0.1", 1);

    private final BlockingQueue<String> events = new LinkedBlockingQueue<>();
    private final AddressBook addresses = new AddressBook();
    private NodeVerticle verticle;
    private Host host;
    private int port;

    /** Echoes frames and commands; a few words make it misbehave. */
    private final class Stub implements NodeServer {
        private int framesInTurn;
        private long alarm = Long.MAX_VALUE;

        @Override
        public void start() {}

        @Override
        public void onPeerUp(int peer) {
            events.add("up " + peer);
        }

        @Override
        public void onPeerDown(int peer) {
            events.add("down " + peer);
        }

        @Override
        public void onPartialFrame(int peer) {}

        @Override
        public void onFrame(int peer, Bytes frame) {
            switch (frame.length() < 20 ? frame.asUtf8() : "") {
                case "malformed" -> throw new MalformedException("as asked");
                case "throw" -> throw new IllegalStateException("as asked");
                case "count" -> framesInTurn++;
                case "flood" -> {
                    Bytes mebibyte = Bytes.wrap(new byte[1 << 20]);
                    for (int i = 0; i < 8; i++) {
                        host.send(peer, mebibyte);
                    }
                    events.add("flooded");
                }
                case "alarm" -> {
                    alarm = host.now() + 3_000_000;
                    host.wakeAt(alarm + 3_600_000_000_000L);
                    host.wakeAt(alarm);
                }
                case "fill disk" -> {
                    Disk.Job<Boolean> job = folder -> {
                        throw new IOException("no space left");
                    };
                    host.disk().submit(Disk.Lane.LOG, job, done -> events.add("completed"));
                }
                default -> host.send(peer, frame);
            }
        }

        @Override
        public void endTurn() {
            if (framesInTurn > 0) {
                events.add("turn of " + framesInTurn);
                framesInTurn = 0;
            }
            if (host.now() >= alarm) {
                events.add("alarm");
                alarm = Long.MAX_VALUE;
            }
        }

        @Override
        public void onRequest(Request request, Consumer<Reply> replies) {
            replies.accept(new Reply.Done(request.id(), ((Request.Read) request).query()));
        }

        @Override
        public NodeStatus status() {
            throw new UnsupportedOperationException();
        }
    }

    @BeforeEach
    void deploy(Vertx vertx, @TempDir Path path) throws IOException {
        FileFolder folder = FileFolder.lock(path);
        NodeVerticle.Setup setup = new NodeVerticle.Setup(
                NodeConfig.of("test", 2, Membership.ofVoters(FOUNDERS), Settings.DEFAULT),
                "stub",
                SocketAddress.inetSocketAddress(0, "127.0.0.1"),
                addresses,
                () -> new NodeVerticle.Storage(folder, folder),
                given -> {
                    host = given;
                    return new Stub();
                });
        verticle = new NodeVerticle(setup) {
            @Override
            public void onRecovered() {}

            @Override
            public void onFailure(Throwable cause) {
                events.add("failed: " + cause.getMessage());
            }
        };
        vertx.deployVerticle(verticle).await();
        port = verticle.port();
    }

    @AfterEach
    void undeploy(Vertx vertx) {
        vertx.deploymentIDs().forEach(id -> vertx.undeploy(id).await());
    }

    @Test
    void framesArriveWholeHoweverTheyAreSplit() throws Exception {
        try (Wire peer = Wire.open(port, N3)) {
            for (byte single : Wire.framed(Bytes.utf8("one"), Bytes.EMPTY, Bytes.utf8("two"))) {
                peer.write(new byte[] {single});
            }
            Bytes large = Bytes.utf8("0123456789".repeat(300_001));
            peer.send(large, Bytes.utf8("last"));
            assertThat(List.of(peer.receive(), peer.receive(), peer.receive(), peer.receive()))
                    .containsExactly(Bytes.utf8("one"), Bytes.utf8("two"), large, Bytes.utf8("last"));
        }
        expect("up 3", "down 3");
    }

    @Test
    void inputsThatAreReadyTogetherShareATurnAndTheEarliestWakeIsServed() throws Exception {
        try (Wire peer = Wire.open(port, N3)) {
            Bytes count = Bytes.utf8("count");
            peer.send(count, count, count, Bytes.utf8("alarm"));
            assertThat(List.of(next(), next(), next())).containsExactly("up 3", "turn of 3", "alarm");
        }
    }

    @Test
    @SuppressWarnings("try")
    void aNewConnectionReplacesTheOldButAnAbandonedDialDoesNot() throws Exception {
        try (Wire old = Wire.open(port, N3)) {
            expect("up 3");
            try (Wire abandoned = new Wire(port)) {
                abandoned.send(N3.encode());
                abandoned.receive();
            }
            assertEchoes(old);
            assertThat(events).isEmpty();
            try (Wire replacement = Wire.open(port, N3)) {
                expect("down 3", "up 3");
                old.awaitEnd();
                assertEchoes(replacement);
            }
        }
    }

    @Test
    void theHandshakeNamesWhatItRefuses() throws Exception {
        byte[] earlierVersion = N3.encode().toArray();
        earlierVersion[5] = 1;
        Map<Bytes, String> objections = Map.of(
                Bytes.wrap(earlierVersion),
                "wire version 2, not 1",
                Hello.ofClient("live", "stub", 0, 2).encode(),
                "cluster 'test', not 'live'",
                Hello.ofClient("test", "other", 0, 2).encode(),
                "runs stub, not other",
                new Hello("test", "stub", "etcd", false, 3, 2, FOUNDERS, TERMS, "127.0.0.1", 1).encode(),
                "runs a state machine without a name, not the application 'etcd'",
                Hello.ofClient("test", "stub", 0, 1).encode(),
                "is n2, not n1",
                new Hello("test", "stub", "", false, 2, 2, FOUNDERS, TERMS, "127.0.0.1", 1).encode(),
                "a higher id",
                new Hello("test", "stub", "", false, 3, 2, Nodes.upTo(4), TERMS, "127.0.0.1", 1).encode(),
                "founded by [n1, n2, n3]",
                new Hello("test", "stub", "", false, 3, 2, FOUNDERS, TERMS.replace("{}", "{alpha: 2}"), "127.0.0.1", 1)
                        .encode(),
                "has " + TERMS + ", not no lease, limits.sessions at 4096 and the options {alpha: 2}");
        for (Map.Entry<Bytes, String> objection : objections.entrySet()) {
            try (Wire stranger = new Wire(port)) {
                stranger.send(objection.getKey());
                Decoder verdict = new Decoder(stranger.receive());
                assertThat(verdict.flag()).isFalse();
                assertThat(verdict.text()).contains(objection.getValue());
                stranger.awaitEnd();
            }
        }
        assertThat(events).isEmpty();
    }

    @Test
    void garbageBreaksOnlyItsOwnConnection() throws Exception {
        Rng random = new Rng(1);
        try (Wire peer = Wire.open(port, N3)) {
            expect("up 3");
            for (int round = 0; round < 60; round++) {
                byte[] garbage = new byte[20 + random.below(200)];
                for (int i = 0; i < garbage.length; i++) {
                    garbage[i] = (byte) random.nextLong();
                }
                try (Wire stranger = round % 3 == 0 ? Wire.open(port, client()) : new Wire(port)) {
                    stranger.write(round % 2 == 0 ? garbage : Wire.framed(Bytes.wrap(garbage)));
                    stranger.awaitEnd();
                }
            }
            assertEchoes(peer);
            assertThat(events).isEmpty();
            peer.send(Bytes.utf8("malformed"), Bytes.utf8("count"));
            peer.awaitEnd();
        }
        try (Wire peer = Wire.open(port, N3)) {
            peer.write(ByteBuffer.allocate(4)
                    .putInt(Connection.MAX_FRAME_BYTES + 1)
                    .array());
            expect("down 3", "up 3", "down 3");
        }
    }

    @Test
    void aPeerThatDoesNotReadLosesItsConnection() throws Exception {
        try (Wire peer = Wire.open(port, N3)) {
            expect("up 3");
            int floods = 0;
            for (String event = "flooded"; event.equals("flooded"); event = next()) {
                assertThat(++floods).isLessThan(20);
                verticle.loop().after(0, () -> verticle.process().turns().onFrame(3, Bytes.utf8("flood")));
            }
            assertThat(floods).isGreaterThan(4);
            peer.awaitEnd();
        }
    }

    @Test
    @SuppressWarnings("try")
    void aLowerPeerIsRedialledAfterABreakAndAfterSilence() throws Exception {
        try (ServerSocket n1 = Wire.listen()) {
            addresses.put(1, SocketAddress.inetSocketAddress(n1.getLocalPort(), "127.0.0.1"));
            try (Wire first = Wire.welcome(n1)) {
                assertEchoes(first);
            }
            try (Wire silent = Wire.welcome(n1);
                    Wire third = Wire.welcome(n1)) {
                assertEchoes(third);
                expect("up 1", "down 1", "up 1", "down 1", "up 1");
            }
        }
    }

    @Test
    void aNodeThatJoinsLaterBecomesKnown() throws Exception {
        try (Wire joiner =
                Wire.open(port, new Hello("test", "stub", "", false, 9, 2, FOUNDERS, TERMS, "127.0.0.1", 9))) {
            assertEchoes(joiner);
            assertThat(addresses.of(9).port()).isEqualTo(9);
        }
    }

    @Test
    void aClientIsAnsweredAndItsOversizedRequestIsRefused(Vertx vertx) throws Exception {
        addresses.put(2, SocketAddress.inetSocketAddress(port, "127.0.0.1"));
        ClientLinks.Inbox inbox = new ClientLinks.Inbox() {
            @Override
            public void onReply(int node, Reply reply) {
                events.add(reply instanceof Reply.Done done ? done.result().asUtf8() : "refused " + reply.id());
            }

            @Override
            public void onUnreachable(int node) {
                events.add("unreachable " + node);
            }
        };
        Loop loop = new Loop(vertx.getOrCreateContext());
        ClientLinks links = new TcpClientLinks(loop, vertx.createNetClient(), addresses, node -> client(), inbox);
        loop.execute(() -> {
            links.send(5, new Request.OpenSession(1));
            links.send(2, new Request.Read(2, ReadMode.LOCAL, true, Bytes.wrap(new byte[3 << 20])));
            links.send(2, new Request.Read(3, ReadMode.LOCAL, true, Bytes.utf8("small")));
        });
        assertThat(List.of(next(), next(), next())).containsExactlyInAnyOrder("unreachable 5", "refused 2", "small");
        undeploy(vertx);
        expect("unreachable 2");
    }

    @Test
    void anExceptionFromTheNodeEndsIt() throws Exception {
        try (Wire peer = Wire.open(port, N3)) {
            peer.send(Bytes.utf8("throw"), Bytes.utf8("throw"));
            expect("up 3", "failed: as asked");
            assertThat(verticle.process().turns().isRunning()).isFalse();
        }
    }

    @Test
    void aFailedJobEndsTheNode() throws Exception {
        try (Wire peer = Wire.open(port, N3)) {
            peer.send(Bytes.utf8("fill disk"));
            expect("up 3", "failed: no space left");
        }
    }

    private static Hello client() {
        return Hello.ofClient("test", "stub", Nodes.NONE, 2);
    }

    private static void assertEchoes(Wire wire) throws IOException {
        wire.send(Bytes.utf8("ping"));
        assertThat(wire.receive().asUtf8()).isEqualTo("ping");
    }

    private void expect(String... expected) throws InterruptedException {
        for (String event : expected) {
            assertThat(next()).isEqualTo(event);
        }
    }

    private String next() throws InterruptedException {
        return Objects.requireNonNull(events.poll(20, TimeUnit.SECONDS), "no event came");
    }
}
