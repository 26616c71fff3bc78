package io.quorumlab.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.quorumlab.internal.cli.cluster.ClusterOption;
import io.quorumlab.internal.cli.cluster.LocalCluster;
import io.quorumlab.vertx.ClusterFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.stream.Collectors;

/** The real etcdctl, aimed at some nodes of a test's cluster. */
record Etcdctl(List<ClusterFile.Node> nodes) {
    static void assumeInstalled(String program) throws Exception {
        assumeTrue(Daemon.succeeds("sh", "-c", "command -v " + program), program + " is not installed");
    }

    /** Writes the file of a cluster that serves etcd's API on free ports. */
    static ClusterFile describeCluster(Path dir, String protocol, int nodes, String... moreLines) throws IOException {
        Path path = dir.resolve(ClusterOption.FILE_NAME);
        int any = LocalCluster.ANY_PORTS;
        LocalCluster.write(path, protocol, nodes, any, any, OptionalInt.of(any));
        return ClusterFile.read(Files.writeString(path, Files.readString(path) + String.join("\n", moreLines)));
    }

    /** Runs a command, whose words hold no spaces, and returns the words that it printed. */
    List<String> run(String command) throws Exception {
        return List.of(output(process(command)).strip().split("\\s+"));
    }

    JsonNode json(String command) throws Exception {
        return new ObjectMapper().readTree(output(process(command + " -w json")));
    }

    Daemon start(String command) throws IOException {
        return Daemon.of(process(command));
    }

    ProcessBuilder process(String command) {
        List<String> words = new ArrayList<>(List.of("etcdctl", "--dial-timeout=60s", "--command-timeout=60s"));
        words.add(nodes.stream()
                .map(node -> node.etcd().toString())
                .collect(Collectors.joining(",", "--endpoints=", "")));
        words.addAll(List.of(command.split(" ")));
        ProcessBuilder process = new ProcessBuilder(words);
        process.environment().keySet().removeIf(name -> name.matches("(?i)ETCD.*|.*_PROXY"));
        return process;
    }

    static String output(ProcessBuilder process) throws Exception {
        try (Daemon run = Daemon.of(process)) {
            assertThat(run.awaitExit())
                    .as(() -> process.command() + ": " + run.output())
                    .isZero();
            // Its client library logs each retry, as a line of JSON.
            return run.output().replaceAll("(?m)^\\{\"level\".*\n", "");
        }
    }
}
