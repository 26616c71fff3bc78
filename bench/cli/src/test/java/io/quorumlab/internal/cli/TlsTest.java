package io.quorumlab.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.quorumlab.internal.cli.cluster.ClusterOption;
import io.quorumlab.internal.cli.cluster.LocalCluster;
import io.quorumlab.kv.KvStore;
import io.quorumlab.vertx.ClientBuilder;
import io.quorumlab.vertx.ClusterClient;
import io.quorumlab.vertx.ClusterFile;
import io.quorumlab.vertx.Tls;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.OptionalInt;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(120)
class TlsTest {
    @TempDir
    Path dir;

    private Path tls;
    private Path foreign;
    private ClusterFile file;

    @BeforeEach
    void describe() throws Exception {
        // The certificate of n2 names an address that is not its own.
        tls = Certificates.make(dir, "127.0.0.1", "127.0.0.2");
        foreign = Certificates.make(dir.resolve("foreign"), "127.0.0.1");
        Path path = dir.resolve(ClusterOption.FILE_NAME);
        LocalCluster.write(path, "raft", 2, LocalCluster.ANY_PORTS, LocalCluster.ANY_PORTS, OptionalInt.empty());
        file = ClusterFile.read(Files.writeString(path, "tls: tls\n", StandardOpenOption.APPEND));
    }

    @Test
    void eachEndMustShowACertificateOfTheClustersAuthority() throws Exception {
        try (Daemon cluster = Daemon.here("cluster", "--dir", dir, "--log-level", "error");
                Garbage garbage = new Garbage()) {
            cluster.await(Daemon.CLUSTER_READY);
            garbage.sendTo(file.node(1).address());
            Tls own = Tls.in(tls, "client");
            Tls other = Tls.in(foreign, "client");

            assertThat(answerOf(1, client().tls(own))).isEqualTo("answered");
            assertThat(answerOf(2, client().tls(own))).contains("TLS", "127.0.0.1");
            assertThat(answerOf(1, client())).isNotEqualTo("answered");
            assertThat(answerOf(1, client().tls(other))).contains("TLS");

            // This client trusts both authorities, so only the node can refuse.
            Path both = Files.writeString(
                    dir.resolve("both.pem"), Files.readString(own.authority()) + Files.readString(other.authority()));
            assertThat(answerOf(1, client().tls(new Tls(both, own.certificate(), own.key()))))
                    .isEqualTo("answered");
            assertThat(answerOf(1, client().tls(new Tls(both, other.certificate(), other.key()))))
                    .isNotEqualTo("answered");
        }
    }

    @Test
    void aWrongFileIsNamedAtTheStart() throws IOException {
        assertRefused(
                new Tls(tls.resolve("ca.pem"), foreign.resolve("n1.pem"), foreign.resolve("n1.key")),
                "n1.pem: not valid under");
        assertRefused(
                new Tls(tls.resolve("ca.pem"), tls.resolve("n1.pem"), tls.resolve("n2.key")), "n2.key: not the key of");
        assertRefused(
                new Tls(tls.resolve("ca.pem"), tls.resolve("n1.pem"), tls.resolve("n1.pem")),
                "not an unencrypted PEM key");
        Files.move(tls.resolve("n1.key"), dir.resolve("away"));
        Invocation node = Invocation.of("node", "-c", dir, "--id", "n1", "--first-boot", "--log-level", "error");
        assertThat(node.err()).contains("n1.key: no such file");
        assertThat(node.exit()).isEqualTo(2);
        assertThat(dir.resolve("n1")).doesNotExist();
    }

    private void assertRefused(Tls files, String reason) {
        assertThatThrownBy(() -> file.member(1)
                        .tls(files)
                        .firstBoot(true)
                        .start(new KvStore())
                        .await())
                .hasMessageContaining(reason);
    }

    private ClientBuilder client() {
        return ClusterClient.builder("raft", file.cluster())
                .node(1, file.node(1).address().port())
                .node(2, file.node(2).address().port());
    }

    private static String answerOf(int node, ClientBuilder builder) {
        ClusterClient client = builder.open().await();
        String answer = client.status(node)
                .map("answered")
                .otherwise(Throwable::getMessage)
                .await();
        client.close().await();
        return answer;
    }
}
