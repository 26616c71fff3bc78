package io.quorumlab.internal.vertx;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import io.quorumlab.api.Bytes;
import io.quorumlab.api.Nodes;
import io.quorumlab.internal.vertx.net.AddressBook;
import io.quorumlab.internal.vertx.net.Connection;
import io.quorumlab.internal.vertx.net.Hello;
import io.quorumlab.spi.MalformedException;
import io.quorumlab.testkit.Fuzz;
import io.vertx.core.Vertx;
import io.vertx.core.net.NetServer;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.lifecycle.AfterContainer;
import net.jqwik.api.lifecycle.BeforeContainer;

/** The framing of a connection, on a socket of the test's own, and its first frame. */
class WireFuzzTest {
    private static final Hello PEER =
            new Hello("orders", "paper", "", false, 2, 1, Nodes.of(1, 2, 3), "", "127.0.0.1", 7002);
    private static final BlockingQueue<Ending> ENDINGS = new LinkedBlockingQueue<>();

    private static Vertx vertx;
    private static NetServer server;

    /** What a connection had delivered when it ended, and what its event loop had allocated since it began. */
    private record Ending(List<Bytes> frames, String reason, long allocatedBytes) {}

    @BeforeContainer
    static void listen() {
        vertx = Vertx.vertx(Loop.dedicated());
        server = vertx.createNetServer()
                .connectHandler(socket -> new Connection(socket).listen(Connection.MAX_FRAME_BYTES, new Collector()))
                .listen(0, AddressBook.LOOPBACK)
                .await();
    }

    @AfterContainer
    static void close() {
        vertx.close().await();
    }

    @Property(tries = 3000)
    void aHelloIsReadOrRefused(@ForAll("hellos") Bytes hello) {
        Fuzz.assertReadOrRefused(hello, Hello::decode, MalformedException.class);
    }

    @Provide
    Arbitrary<Bytes> hellos() {
        return Fuzz.damaged(List.of(
                PEER.encode(), Hello.ofClient("orders", "paper", Nodes.NONE, 1).encode()));
    }

    @Property(tries = 500)
    void aStreamGivesItsWholeFramesAndNoLengthIsTakenOnTrust(@ForAll("streams") Bytes stream) throws Exception {
        Ending ending = send(stream);

        Bytes delivered = framed(ending.frames());
        assertThat(stream.slice(0, delivered.length())).isEqualTo(delivered);
        ByteBuffer rest = stream.slice(delivered.length(), stream.length() - delivered.length())
                .buffer();
        long next = rest.remaining() < Integer.BYTES ? 1 + rest.remaining() : Integer.toUnsignedLong(rest.getInt());
        assertThat(next)
                .as("the length of the first frame that was not delivered")
                .isGreaterThan(rest.remaining());
        assertThat(ending.reason()).startsWith(next > Connection.MAX_FRAME_BYTES ? "malformed input" : "closed by");
        // The first run may have paid for loading classes.
        assertThat(ending.allocatedBytes() < 1 << 20 || send(stream).allocatedBytes() < 1 << 20)
                .as("it allocated under 1 MiB")
                .isTrue();
    }

    @Provide
    Arbitrary<Bytes> streams() {
        return Fuzz.damaged(List.of(framed(List.of(Bytes.utf8("one"), Bytes.EMPTY, Bytes.utf8("three")))));
    }

    private static Ending send(Bytes stream) throws IOException, InterruptedException {
        try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), server.actualPort())) {
            socket.getOutputStream().write(stream.toArray());
        }
        Ending ending = ENDINGS.poll(1, TimeUnit.MINUTES);
        assertThat(ending).as("the connection's end").isNotNull();
        return ending;
    }

    private static Bytes framed(List<Bytes> frames) {
        Bytes stream = Bytes.EMPTY;
        for (Bytes frame : frames) {
            byte[] length =
                    ByteBuffer.allocate(Integer.BYTES).putInt(frame.length()).array();
            stream = stream.concat(Bytes.wrap(length)).concat(frame);
        }
        return stream;
    }

    private static final class Collector implements Connection.Listener {
        private static final ThreadMXBean THREADS = ManagementFactory.getPlatformMXBean(ThreadMXBean.class);

        private final long allocatedBefore = THREADS.getCurrentThreadAllocatedBytes();
        private final List<Bytes> frames = new ArrayList<>();

        @Override
        public void onFrame(Bytes frame) {
            frames.add(frame);
        }

        @Override
        public void onBroken(String reason) {
            ENDINGS.add(new Ending(frames, reason, THREADS.getCurrentThreadAllocatedBytes() - allocatedBefore));
        }
    }
}
