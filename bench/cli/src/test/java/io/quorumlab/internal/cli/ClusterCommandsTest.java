package io.quorumlab.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.quorumlab.internal.cli.cluster.ClusterOption;
import io.quorumlab.internal.cli.cluster.LocalCluster;
import io.quorumlab.internal.vertx.FreePorts;
import io.quorumlab.vertx.ClusterFile;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalInt;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code cluster}, {@code node}, {@code kv} and {@code inspect}, as an operator types them. */
@Timeout(120)
class ClusterCommandsTest {
    private final List<Daemon> daemons = new ArrayList<>();

    @TempDir
    Path dir;

    @AfterEach
    void stopAll() {
        daemons.forEach(Daemon::close);
    }

    @ParameterizedTest
    @ValueSource(strings = {"raft", "multipaxos", "zab"})
    void aMemberIsReplacedAndHandedTheLeadAndTheDataOutlivesARestart(String protocol) throws Exception {
        Daemon cluster = cluster("--protocol", protocol, "--nodes", 3);
        assertThat(kv("put", "city", "Pune").out()).isEqualToIgnoringNewLines("OK");
        Files.writeString(path(), "  n4: " + FreePorts.next() + "\n", StandardOpenOption.APPEND);
        Daemon joiner = start(Daemon.NODE_READY, "node", "-c", dir, "--id", "n4", "--first-boot");

        assertThat(json("members", "--add", "n4", "--remove", "n2").get("voters"))
                .hasToString("[\"n1\",\"n3\",\"n4\"]");
        assertThat(json("transfer", "n4")).hasToString("{\"leader\":\"n4\"}");
        assertThat(joiner.stop()).isZero();
        assertThat(cluster.stop()).isZero();

        assertThat(Invocation.of("inspect", dir.resolve("n4")).out()).contains("n4", protocol, "Sound");
        cluster();
        assertThat(kv("get", "city").out()).isEqualToIgnoringNewLines("Pune");
        assertThat(kv("members").out()).contains("n1", "n3", "n4", "leader").doesNotContain("n2");
    }

    @Test
    void kvAnswersInTextOrJsonAndByItsExitCode() throws Exception {
        Daemon cluster = cluster("--protocol", "raft", "--nodes", 1);
        String text = "नमस्ते \"x\"\n-y";
        assertRefused(kv("get", "k"), 1, "there is no key 'k'");
        assertThat(kv("cas", "k", "--absent", "old").exit()).isZero();
        assertRefused(kv("cas", "k", "other", "new"), 1, "not as expected");
        assertThat(json("cas", "k", "old", text)).hasToString("{\"key\":\"k\",\"ok\":true}");
        assertThat(json("get", "k").get("value").asText()).isEqualTo(text);
        assertThat(kv("delete", "k").exit()).isZero();
        assertThat(json("get", "k")).hasToString("{\"key\":\"k\",\"found\":false}");

        Path binary = Files.write(dir.resolve("in"), new byte[] {0, -1, -2});
        kv("put", "b", "--from", binary);
        kv("get", "b", "--to", dir.resolve("out"));
        assertThat(dir.resolve("out")).hasSameBinaryContentAs(binary);
        assertThat(json("get", "b").get("value_base64").asText()).isEqualTo("AP/+");
        assertRefused(kv("put", "b", "--from", Files.write(binary, new byte[3 << 20])), 2, "limit of 2097152 bytes");
        assertRefused(kv("transfer", "n7"), 2, "unknown node 'n7'");
        assertRefused(kv("members", "--remove", "n1"), 3, "not done");
        assertThat(json("status").at("/nodes/0/role").asText()).isEqualTo("leader");

        ClusterFile.Node node = ClusterFile.read(path()).node(1);
        List<BareSocket> idle = new ArrayList<>();
        while (idle.size() < 70) {
            idle.add(BareSocket.to(node.http()));
        }
        assertThat(Page.of(node, "/health")).isEqualTo(new Page(200, "{\"healthy\":true,\"role\":\"leader\"}\n"));
        for (BareSocket socket : idle) {
            socket.close();
        }
        assertThat(Page.of(node, "/").code()).isEqualTo(404);
        Page metrics = Page.of(node, "/metrics");
        assertThat(metrics.sum("quorumlab_writes_total")).isEqualTo(5);
        assertThat(metrics.sum("quorumlab_commit_seconds_count")).isEqualTo(5);
        assertThat(metrics.sum("quorumlab_reads_total")).isGreaterThanOrEqualTo(5);
        assertThat(metrics.sum("quorumlab_leader{")).isEqualTo(1);
        assertThat(metrics.sum("quorumlab_applied_index")).isGreaterThan(5);
        assertThat(metrics.text()).contains("quorumlab_elections_total{node=\"n1\",reason=\"leader silent\"} 1");

        cluster.stop();
        assertRefused(kv("put", "k", "v", "--timeout", "100ms"), 3, "not done");
        Invocation status = kv("status");
        assertThat(status.exit()).isEqualTo(3);
        assertThat(status.out()).contains("unreachable: Connection refused");
    }

    @Test
    void aFolderIsRefusedOnceItIsWipedOrNotTheNodesOwn() throws Exception {
        Daemon cluster = cluster("--protocol", "zab");
        assertRefused(Invocation.of("inspect", dir.resolve("n1")), 2, "in use by a running node");
        cluster.stop();
        assertRefused(Invocation.of("cluster", "--dir", dir, "--protocol", "raft"), 2, "cluster.yaml has zab");
        assertRefused(node("n1", "--first-boot"), 2, "not a first boot");
        assertRefused(node("n2", "--data", dir.resolve("n1")), 2, "belongs to n1");
        String original = Files.readString(path());
        Files.writeString(path(), original.replace("zab", "raft"));
        assertRefused(node("n1"), 2, "zab");
        Files.writeString(path(), original.replace("local-", "other-"));
        assertRefused(node("n1"), 2, "local-");
        Files.writeString(path(), original.replace("[n1, n2, n3]", "[n1]"));
        assertRefused(node("n1"), 2, "founded by [n1, n2, n3]");
        Files.writeString(path(), original.replaceAll("(n\\d): \\{", "$1: {data: disk/$1, "));
        assertRefused(Invocation.of("cluster", "--dir", dir), 2, "but there is a folder");
        Files.writeString(path(), original);

        Files.move(dir.resolve("n2"), dir.resolve("lost"));
        Files.move(dir.resolve("n3"), dir.resolve("lost too"));
        assertRefused(node("n2"), 2, "add it under a new id");
        assertThat(cluster().output()).contains("n2 is left out", "n3 is left out");
        Page health = Page.of(ClusterFile.read(path()).node(1), "/health");
        assertThat(health.code()).isEqualTo(503);
        assertThat(health.text()).contains("knows no leader");
    }

    @Test
    void aWipedNodeThatIsGivenAFirstBootSaysThatItIsQuarantined() throws Exception {
        Daemon cluster = cluster("--protocol", "raft");
        // A node that has led has certainly been seen by another.
        String name = json("members").get("leader").asText();
        cluster.stop();
        Files.move(dir.resolve(name), dir.resolve("lost"));
        cluster();
        Daemon wiped = start(Daemon.NODE_READY, "node", "-c", dir, "--id", name, "--first-boot");

        ClusterFile.Node node = ClusterFile.read(path()).node(Integer.parseInt(name.substring(1)));
        Page health = Page.of(node, "/health");
        while (!health.text().contains("quarantined")) {
            Thread.sleep(20);
            health = Page.of(node, "/health");
        }
        assertThat(health.code()).isEqualTo(503);
        assertThat(kv("put", "city", "Pune").exit()).isZero();
        assertThat(kv("status").out()).contains(name + ": the node is quarantined", "wiped");
        wiped.stop();
        Invocation inspection = Invocation.of("inspect", dir.resolve(name));
        assertThat(inspection.out()).contains("boot 1", "quarantined");
        assertThat(inspection.exit()).isEqualTo(1);
    }

    @Test
    void inspectFindsDamageAndChangesNothing() throws Exception {
        LocalCluster.write(
                path(), "multipaxos", 1, LocalCluster.ANY_PORTS, LocalCluster.ANY_PORTS, OptionalInt.empty());
        Files.writeString(path(), "leader: n1\n", StandardOpenOption.APPEND);
        Daemon cluster = cluster();
        kv("put", "k", "first-value");
        kv("put", "k", "last-value");
        cluster.stop();
        Path folder = dir.resolve("n1");
        Path segment;
        try (Stream<Path> files = Files.list(folder)) {
            segment = files.filter(file -> file.getFileName().toString().startsWith("log-"))
                    .findFirst()
                    .orElseThrow();
        }
        assertThat(Invocation.of("inspect", folder, "--json").out())
                .contains("\"sound\":true", "\"protocol\":\"multipaxos\"", "\"torn_tail\":false");

        byte[] bytes = Files.readAllBytes(segment);
        bytes[bytes.length - 4096] = bytes[4096];
        Files.write(segment, bytes);
        assertThat(Invocation.of("inspect", folder).out()).contains("Sound", "recovery will drop it");
        assertThat(Files.mismatch(segment, Files.write(dir.resolve("copy"), bytes)))
                .isEqualTo(-1);

        Files.write(segment, Arrays.copyOf(bytes, 16 << 10));
        assertThat(Invocation.of("inspect", folder).out()).contains("Not sound", "cut to 16384 bytes");
        assertRefused(node("n1"), 2, "cut to 16384 bytes");

        bytes[new String(bytes, StandardCharsets.ISO_8859_1).indexOf("last-value")] ^= 1;
        Files.write(segment, bytes);
        Invocation damaged = Invocation.of("inspect", folder);
        assertThat(damaged.exit()).isEqualTo(1);
        assertThat(damaged.out()).contains("Not sound", segment.getFileName().toString());
        assertRefused(node("n1"), 2, segment.getFileName().toString());
        assertRefused(Invocation.of("inspect", dir), 2, "no node's log is here");
    }

    /** The system refuses to let a file grow past {@code ulimit -f}, as it does when the disk is full. */
    @Test
    void aFullDiskStopsTheProcessWithAMessageAndLosesNothing() throws Exception {
        LocalCluster.write(path(), "raft", 1, LocalCluster.ANY_PORTS, LocalCluster.ANY_PORTS, OptionalInt.empty());
        Files.writeString(path(), "leader: n1\nlimits: {segment-size: 64KiB}\n", StandardOpenOption.APPEND);
        ProcessBuilder command = Invocation.process("node", "-c", dir, "--id", "n1", "--first-boot");
        command.command().addAll(0, List.of("sh", "-c", "ulimit -f 1024; exec \"$@\"", "sh"));
        Daemon node = Daemon.of(command);
        daemons.add(node);
        node.await(Daemon.NODE_READY);
        assertThat(kv("put", "small", "fits").exit()).isZero();
        assertRefused(Invocation.of("inspect", dir.resolve("n1")), 2, "in use by a running node");

        Path large = Files.write(dir.resolve("large"), new byte[1_500_000]);
        while (node.isRunning()) {
            assertThat(kv("put", "large", "--from", large, "--timeout", "500ms").exit())
                    .isEqualTo(3);
        }
        assertThat(node.awaitExit()).isEqualTo(3);
        assertThat(node.output())
                .contains("n1 has stopped, as its data folder failed: File too large")
                .doesNotContain("\tat ");

        start(Daemon.NODE_READY, "node", "-c", dir, "--id", "n1");
        assertThat(kv("get", "small").out()).isEqualToIgnoringNewLines("fits");
    }

    private Daemon cluster(Object... options) throws InterruptedException {
        return start(Daemon.CLUSTER_READY, Invocation.join(List.of("cluster", "--dir", dir), options));
    }

    private Daemon start(String ready, Object... words) throws InterruptedException {
        Daemon daemon = Daemon.here(Invocation.join(List.of(words), "--log-level", "error"));
        daemons.add(daemon);
        return daemon.await(ready);
    }

    /** A start that is expected to fail. */
    private Invocation node(String id, Object... options) {
        return Invocation.of(Invocation.join(List.of("node", "-c", dir, "--log-level", "error", "--id", id), options));
    }

    private Invocation kv(Object... words) {
        return Invocation.kv(dir, words);
    }

    private JsonNode json(Object... words) throws IOException {
        return new ObjectMapper()
                .readTree(kv(Invocation.join(List.of(words), "--json")).out());
    }

    private Path path() {
        return dir.resolve(ClusterOption.FILE_NAME);
    }

    private static void assertRefused(Invocation command, int exit, String reason) {
        assertThat(command.err()).contains(reason).doesNotContain("\tat ");
        assertThat(command.exit()).isEqualTo(exit);
    }
}
