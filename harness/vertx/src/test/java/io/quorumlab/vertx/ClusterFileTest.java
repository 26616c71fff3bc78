package io.quorumlab.vertx;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.quorumlab.api.InputException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Reading a file opens no socket. */
class ClusterFileTest {
    private static final String CLEAN = """
            format: 1
            cluster: orders
            protocol: fixed
            founders: [n1, n2]
            nodes:
              n1: 7001
              n2: {address: localhost:7002, http: 9002, data: elsewhere}
            """;

    @TempDir
    Path folder;

    @Test
    void aBarePortIsOnLoopbackAndPathsAreRelativeToTheFile() throws IOException {
        ClusterFile file = read(CLEAN);
        assertThat(file.node(1).listen()).hasToString("127.0.0.1:7001");
        assertThat(file.node(2).http()).hasToString("127.0.0.1:9002");
        assertThat(file.node(1).data()).isEqualTo(folder.resolve("n1"));
        assertThat(file.node(2).data()).isEqualTo(folder.resolve("elsewhere"));
        assertThat(read("\ufeff" + CLEAN.replace("\n", "  \r\n")).nodes()).isEqualTo(file.nodes());
    }

    @Test
    void leavingLoopbackTakesTlsOrTheUsersWord() throws IOException {
        String remote = CLEAN.replace("7001", "db.example:7001");
        assertThat(read(remote + "tls: certs").tls()).isEqualTo(folder.resolve("certs"));
        assertThat(read(remote + "allow-plaintext: true").allowPlaintext()).isTrue();
        assertThatThrownBy(() -> read(remote + "allow-plaintext: false")).hasMessageContaining("not a loopback");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            format: 1  | format: 2                          | 1 | only format 1
            founders   | founder                            | 4 | Did you mean 'founders'?
            fixed      | fxied                              | 3 | unknown protocol
            7001       | 70001                              | 6 | out of range
            7001       | http://localhost:7001              | 6 | not a host and a port
            7001       | db.example:7001                    | 6 | not a loopback address
            9002       | 0.0.0.0:9002                       | 7 | not a loopback address
            7001       | {address: 7001, listen: 0.0.0.0:1} | 6 | not a loopback address
            7001       | localhost:7002                     | 7 | also given on line 6
            elsewhere  | ~/data                             | 7 | only a shell knows
            """)
    void aMistakeIsBlamedOnItsLine(String right, String wrong, int line, String reason) {
        assertThatThrownBy(() -> read(CLEAN.replace(right, wrong)))
                .isInstanceOf(InputException.class)
                .hasMessageContainingAll("cluster.yaml:" + line, reason);
    }

    private ClusterFile read(String text) throws IOException {
        return ClusterFile.read(Files.writeString(folder.resolve("cluster.yaml"), text));
    }
}
