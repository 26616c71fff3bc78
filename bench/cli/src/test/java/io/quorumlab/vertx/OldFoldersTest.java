package io.quorumlab.vertx;

import static org.assertj.core.api.Assertions.assertThat;

import io.quorumlab.api.Bytes;
import io.quorumlab.api.Membership;
import io.quorumlab.api.NodeStatus;
import io.quorumlab.api.Nodes;
import io.quorumlab.api.ReadMode;
import io.quorumlab.kv.KvCommand;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Users have folders like these. If this test fails, mend the reader: the fixtures are never written again. */
@Timeout(120)
class OldFoldersTest {
    private static final Path FIXTURES = Path.of("src/test/folders");

    @ParameterizedTest
    @CsvSource({"1, raft", "1, multipaxos", "1, zab", "2, raft", "2, multipaxos", "2, zab"})
    void aStoredClusterKeepsItsStateAndGoesOn(int format, String protocol, @TempDir Path folder) throws IOException {
        copy(FIXTURES.resolve("format-" + format).resolve(protocol), folder);
        long epoch = Long.parseLong(Files.readString(folder.resolve("epoch")).strip());

        try (FixtureCluster cluster = new FixtureCluster(protocol, folder, false, 1, 2)) {
            cluster.write(new KvCommand.Append(Bytes.utf8("all"), Bytes.utf8(FixtureCluster.WRITES + ",")));

            String all = IntStream.rangeClosed(0, FixtureCluster.WRITES)
                    .mapToObj(i -> i + ",")
                    .collect(Collectors.joining());
            for (int id : List.of(1, 2)) {
                ClusterMember member = cluster.member(id);
                FixtureCluster.done(member.transferLeadership(id));
                assertThat(Stream.of("all", "put 0", "set 0", "put 23", "set 23")
                                .map(key -> read(member, key)))
                        .containsExactly(all, "0", null, "23", "23");
                NodeStatus status = member.status().await();
                assertThat(status.membership()).isEqualTo(new Membership(Nodes.of(1, 2), 0, Nodes.of(4)));
                assertThat(status.epoch()).isGreaterThan(epoch);
            }
        }
    }

    private static String read(ClusterMember member, String key) {
        Bytes query = new KvCommand.Get(Bytes.utf8(key)).encode();
        Bytes value = KvCommand.valueOf(FixtureCluster.done(member.read(query, ReadMode.LOG)));
        return value == null ? null : value.asUtf8();
    }

    static void copy(Path from, Path to) throws IOException {
        try (Stream<Path> files = Files.walk(from)) {
            for (Path file : files.skip(1).toList()) {
                Files.copy(file, to.resolve(from.relativize(file)));
            }
        }
    }
}
