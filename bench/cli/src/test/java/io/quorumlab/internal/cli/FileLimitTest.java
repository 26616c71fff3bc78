package io.quorumlab.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.quorumlab.api.Bytes;
import io.quorumlab.vertx.ClusterFile;
import io.vertx.core.net.SocketAddress;
import java.io.IOException;
import java.net.Socket;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** One of two nodes runs in a process that may open few files, and each of its ports gets more connections than that. */
@Timeout(180)
class FileLimitTest {
    private static final int FILES = 400;
    private static final Bytes START_OF_TLS = Bytes.wrap(HexFormat.of().parseHex("160301020001"));
    private static final Bytes PREFACE = Bytes.utf8("PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n");
    private static final Bytes SETTINGS = Bytes.wrap(HexFormat.of().parseHex("000000040000000000"));

    @TempDir
    Path dir;

    private final List<Socket> sockets = new ArrayList<>();
    private ClusterFile.Node limited;

    @AutoClose
    private Daemon node;

    @AfterEach
    void hangUp() throws IOException {
        for (Socket socket : sockets) {
            socket.close();
        }
    }

    @Test
    void silentConnectionsAndIdleClientsLeaveRoomForFilesPeersAndNewClients() throws Exception {
        start();
        for (Bytes opening : List.of(PREFACE, PREFACE.concat(START_OF_TLS), Bytes.utf8("GET /health HT"))) {
            Socket abrupt = connect(limited.etcd(), opening);
            abrupt.setSoLinger(true, 0);
            abrupt.close();
        }
        flood(limited.etcd(), PREFACE.concat(SETTINGS));
        List<Socket> newest = floodEveryPort(Bytes.EMPTY);

        assertServes("");

        // Nothing has displaced these, so it is their deadline that ends them.
        for (Socket silent : newest) {
            assertThat(silent.getInputStream().read()).isEqualTo(-1);
        }
    }

    @Test
    void soDoConnectionsThatNeverFinishTls() throws Exception {
        Path tls = Certificates.make(dir, "127.0.0.1", "127.0.0.1");
        start("tls: tls");
        floodEveryPort(START_OF_TLS);

        assertServes(" --cacert=%s/ca.pem --cert=%<s/client.pem --key=%<s/client.key".formatted(tls));
    }

    private void start(String... settings) throws Exception {
        Etcdctl.assumeInstalled("etcdctl");
        String lines = String.join("\n", settings);
        limited = Etcdctl.describeCluster(dir, "raft", 2, "snapshot: {every: 1}", lines)
                .node(1);
        ProcessBuilder command = Invocation.process("node", "-c", dir, "--id", "n1", "--first-boot");
        command.command().addAll(0, List.of("sh", "-c", "ulimit -n " + FILES + " && exec \"$@\"", "sh"));
        node = Daemon.of(command);
        node.await(Daemon.NODE_READY);
    }

    /** A write needs the second node, which dials the first, and has the first open a file for a snapshot. */
    private void assertServes(String credentials) throws Exception {
        try (Daemon peer = Daemon.here("node", "-c", dir, "--id", "n2", "--first-boot", "--log-level", "error")) {
            peer.await(Daemon.NODE_READY);
            boolean isStored = false;
            // A write may time out while the two elect a leader.
            while (!isStored && node.isRunning()) {
                try (Daemon put = new Etcdctl(List.of(limited)).start("put k v" + credentials)) {
                    isStored = put.awaitExit() == 0;
                }
            }
            assertThat(node.output()).doesNotContain("ERROR", "Too many open files");
            assertThat(isStored).as(node::output).isTrue();
            assertThat(Page.of(limited, "/metrics").code()).isEqualTo(200);
        }
    }

    private List<Socket> floodEveryPort(Bytes opening) throws IOException {
        return List.of(
                flood(limited.etcd(), opening), flood(limited.http(), opening), flood(limited.address(), opening));
    }

    /** Returns the last connection. */
    private Socket flood(SocketAddress port, Bytes opening) throws IOException {
        for (int i = 0; i < FILES; i++) {
            connect(port, opening);
        }
        return connect(port, opening);
    }

    private Socket connect(SocketAddress port, Bytes opening) throws IOException {
        Socket socket = new Socket(port.host(), port.port());
        sockets.add(socket);
        socket.setSoTimeout(60_000);
        opening.writeTo(socket.getOutputStream());
        return socket;
    }
}
