package io.quorumlab.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.quorumlab.api.Bytes;
import io.quorumlab.etcd.store.Command;
import io.quorumlab.etcd.store.CoordinationStore;
import io.quorumlab.etcd.store.KeyRange;
import io.quorumlab.etcd.store.KeyValue;
import io.quorumlab.etcd.store.Result;
import io.quorumlab.internal.kv.KvApplication;
import io.quorumlab.internal.vertx.FreePorts;
import io.quorumlab.kv.KvCommand;
import io.quorumlab.kv.KvStore;
import io.quorumlab.vertx.ClusterFile;
import io.quorumlab.vertx.ClusterMember;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** An experiment with the key {@code cluster}. */
@Timeout(120)
class RunningClusterTest {
    @TempDir
    Path folder;

    private Path experiment;

    @BeforeEach
    void writeFiles() throws IOException {
        Files.writeString(folder.resolve("cluster.yaml"), """
                    {format: 1, cluster: live, protocol: raft, founders: [n1], nodes: {n1: "127.0.0.1:%d"}}
                    """.formatted(FreePorts.next()));
        experiment = Files.writeString(folder.resolve("load.yaml"), """
                cluster: cluster.yaml
                trials: 2
                duration: 200ms
                workload: {outstanding: 4, keys: 4, reads: 30%, appends: 30%, deadline: 1min}
                """);
    }

    @Test
    void loadIsMeasuredAndLeavesTheClustersOwnKeysAsTheyWere() throws IOException {
        KvCommand theirs = new KvCommand.Put(KvApplication.key(0), Bytes.utf8("theirs"));
        KvStore store = new KvStore();
        ClusterMember member = ClusterFile.read(folder.resolve("cluster.yaml"))
                .member(1)
                .firstBoot(true)
                .start(store)
                .await();
        Invocation run;
        try {
            member.submit(theirs.encode()).await();
            run = Invocation.of("run", experiment, "--out", folder.resolve("out"));
        } finally {
            member.close().await();
        }

        assertThat(run.exit()).as(run.err()).isZero();
        JsonNode row = Invocation.json(folder.resolve("out")).at("/results/0");
        assertThat(row.get("runtime").asText()).isEqualTo("remote");
        assertThat(row.at("/metrics/client_ms/n").asInt()).isPositive();
        KvStore untouched = new KvStore();
        untouched.apply(theirs.encode());
        assertThat(state(store)).isEqualTo(state(untouched));
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void theCoordinationStoreIsLeftAsItWasEvenAfterCtrlC(boolean isInterrupted) throws Exception {
        CoordinationStore store = new CoordinationStore();
        ClusterMember member =
                runs("etcd").member(1).firstBoot(true).start(store).await();
        try {
            member.submit(new Command.Put(KvApplication.key(0), Bytes.utf8("theirs"), 0).encode())
                    .await();
            List<KeyValue> theirs = pairs(store);
            String duration = isInterrupted ? "duration=1h" : "duration=200ms";
            try (Daemon run = Daemon.of(
                    Invocation.process("run", experiment, "--set", duration, "--out", folder.resolve("out")))) {
                while (isInterrupted && run.isRunning() && store.state().revision() < 50) {
                    Thread.sleep(10);
                }
                assertThat(isInterrupted ? run.stop() : run.awaitExit())
                        .as(run::output)
                        .isEqualTo(isInterrupted ? 3 : 0);
            }

            assertThat(store.state().revision()).isGreaterThan(2);
            assertThat(pairs(store)).hasSize(1).isEqualTo(theirs);
        } finally {
            member.close().await();
        }
    }

    @Test
    void anApplicationWithoutANamespaceIsRefused() throws IOException {
        runs("election");

        Invocation run = Invocation.of("run", experiment, "--out", folder.resolve("out"));

        assertThat(run.exit()).isEqualTo(2);
        assertThat(run.err()).contains("the load would change the cluster's own data");
    }

    @Test
    void whatCannotBeDoneToItIsRefused() {
        Invocation run =
                Invocation.of("run", experiment, "--set", "faults=[{crash: leader}]", "--out", folder.resolve("out"));

        assertThat(run.exit()).isEqualTo(2);
        assertThat(run.err()).contains("'faults' can't be applied to a cluster that is already running");
    }

    private ClusterFile runs(String application) throws IOException {
        Path path = folder.resolve("cluster.yaml");
        String text = Files.readString(path).replace("protocol:", "application: " + application + ", protocol:");
        return ClusterFile.read(Files.writeString(path, text));
    }

    private static List<KeyValue> pairs(CoordinationStore store) {
        Command everything = new Command.Range(KeyRange.from(Bytes.EMPTY));
        return ((Result.Keys) store.state().read(everything, Long.MAX_VALUE)).pairs();
    }

    private static byte[] state(KvStore store) throws IOException {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        store.capture().writeTo(out);
        return out.toByteArray();
    }
}
