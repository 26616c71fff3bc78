package io.quorumlab.vertx;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.quorumlab.api.Bytes;
import io.quorumlab.api.Membership;
import io.quorumlab.api.Nodes;
import io.quorumlab.api.Outcome;
import io.quorumlab.internal.host.Folder;
import io.quorumlab.internal.node.Node;
import io.quorumlab.internal.node.NodeConfig;
import io.quorumlab.internal.vertx.Loop;
import io.quorumlab.internal.vertx.fixture.Counter;
import io.quorumlab.internal.vertx.fixture.FixedLeader;
import io.quorumlab.internal.vertx.host.FileFolder;
import io.quorumlab.internal.vertx.host.NodeVerticle;
import io.quorumlab.internal.vertx.net.AddressBook;
import io.quorumlab.spi.Rng;
import io.quorumlab.spi.Settings;
import io.vertx.core.Vertx;
import io.vertx.core.net.SocketAddress;
import java.io.IOException;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(60)
class FailedSyncTest {
    private final AtomicBoolean failsNextSync = new AtomicBoolean();

    /** Linux reports a lost write once, and the next sync succeeds without it. So no retry can be trusted. */
    @Test
    void oneFailedSyncStopsTheNodeWithItsWriteUnacknowledged(@TempDir Path path) throws Exception {
        ClusterMember member = start(FileFolder.lock(path));
        assertThat(member.submit(Bytes.utf8("1")).await()).isInstanceOf(Outcome.Done.class);

        failsNextSync.set(true);
        assertThat(member.submit(Bytes.utf8("1")).await()).isNotInstanceOf(Outcome.Done.class);
        assertThatThrownBy(member.stopped()::await)
                .hasMessageContaining("n1 has stopped, as its data folder failed: Input/output error");
        FileFolder.lock(path).close();
    }

    private ClusterMember start(FileFolder folder) throws Exception {
        NodeConfig config = NodeConfig.of("test", 1, Membership.ofVoters(Nodes.of(1)), Settings.DEFAULT);
        AddressBook addresses = new AddressBook();
        EmbeddedLog log = new EmbeddedLog(config, "fixed", addresses, 30_000_000_000L);
        NodeVerticle.Setup setup = new NodeVerticle.Setup(
                config,
                "fixed",
                SocketAddress.inetSocketAddress(0, AddressBook.LOOPBACK),
                addresses,
                () -> new NodeVerticle.Storage(failing(Folder.class, folder), folder),
                host -> Node.recover(new FixedLeader(), config, new Counter(), new Rng(1), log.observer(), host));
        return new MemberVerticle(setup, log, null, false)
                .deployOn(Vertx.vertx(Loop.dedicated()), true)
                .toCompletableFuture()
                .get();
    }

    private <T> T failing(Class<T> type, T real) {
        InvocationHandler handler = (proxy, method, arguments) -> {
            if (method.getName().equals("sync") && failsNextSync.getAndSet(false)) {
                throw new IOException("Input/output error");
            }
            Object result = method.invoke(real, arguments);
            return result instanceof Folder.File file ? failing(Folder.File.class, file) : result;
        };
        return type.cast(Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, handler));
    }
}
