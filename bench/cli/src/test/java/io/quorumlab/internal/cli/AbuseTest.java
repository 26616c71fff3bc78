package io.quorumlab.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.quorumlab.internal.cli.cluster.ClusterOption;
import io.quorumlab.internal.cli.cluster.LocalCluster;
import io.quorumlab.vertx.ClusterFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.List;
import java.util.OptionalInt;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A cluster in a JVM of its own, which ends at once if its small heap runs out. */
@Timeout(180)
class AbuseTest {
    private static final int HEAP_BYTES = 96 << 20;
    private static final int VALUE_BYTES = 64 << 10;

    /** One write at a time, so that a single thread can send ten times what the cluster sustains. */
    private static final String THROTTLED = """
            batch: {commands: 1}
            window: {entries: 1}
            limits: {waiting-bytes: 4MiB}
            snapshot: {bytes: 2MiB}
            leader: n1
            """;

    @TempDir
    Path dir;

    @AutoClose
    private Daemon cluster;

    private ClusterFile file;

    @ParameterizedTest
    @ValueSource(strings = {"raft", "multipaxos", "zab"})
    void aClusterOutlivesGarbageOnEveryPortAndTenTimesTheLoadItSustains(String protocol) throws Exception {
        start(protocol);
        assertThat(kv("put", "kept", "1")).isEqualTo("OK");

        try (Garbage garbage = new Garbage()) {
            for (ClusterFile.Node node : file.nodes()) {
                garbage.sendTo(node.address());
                garbage.sendTo(node.http());
                garbage.sendInside(file, node);
            }
            assertThat(kv("cas", "kept", "1", "2")).isEqualTo("OK");
            assertEveryNodeAnswers();
        }

        overload();
        assertThat(kv("cas", "kept", "2", "3")).isEqualTo("OK");
        assertEveryNodeAnswers();

        assertThat(cluster.stop()).isZero();
        assertThat(cluster.output())
                .containsPattern("INFO n1: begins election round 1: \\w+")
                .contains("leads in epoch")
                .doesNotContain("ERROR", "Exception");
    }

    private void overload() throws Exception {
        try (Flood flood = new Flood(file, VALUE_BYTES)) {
            double sustained = flood.keepOutstanding(8, Duration.ofMillis(500)).doneRate();
            // For a second, or for as long as it takes to send what would fill the heap twice.
            int writes = (int) Math.max(10 * sustained, 2.0 * HEAP_BYTES / VALUE_BYTES);
            Flood.Tally during = flood.offer(writes, 10 * sustained);
            assertThat(during.busy()).isPositive();
            assertThat(during.done()).isPositive();
            assertThat(flood.keepOutstanding(8, Duration.ofMillis(100)).busy()).isZero();

            double counted = 0;
            for (ClusterFile.Node node : file.nodes()) {
                counted += Page.of(node, "/metrics").sum("quorumlab_busy_replies_total");
            }
            assertThat(counted).isEqualTo(during.busy());
        }
    }

    private void start(String protocol) throws Exception {
        Path path = dir.resolve(ClusterOption.FILE_NAME);
        LocalCluster.write(path, protocol, 3, LocalCluster.ANY_PORTS, LocalCluster.ANY_PORTS, OptionalInt.empty());
        file = ClusterFile.read(Files.writeString(path, THROTTLED, StandardOpenOption.APPEND));
        ProcessBuilder command = Invocation.process("cluster", "--dir", dir);
        command.command().addAll(1, List.of("-Xmx" + HEAP_BYTES, "-XX:+ExitOnOutOfMemoryError"));
        cluster = Daemon.of(command);
        cluster.await(Daemon.CLUSTER_READY);
    }

    private void assertEveryNodeAnswers() throws Exception {
        assertThat(kv("status")).doesNotContain("unreachable").contains("n3");
        for (ClusterFile.Node node : file.nodes()) {
            assertThat(Page.of(node, "/health").text()).contains("healthy");
        }
    }

    private String kv(Object... words) {
        Invocation kv = Invocation.kv(dir, words);
        assertThat(kv.err()).as(cluster::output).isEmpty();
        return kv.out().strip();
    }
}
