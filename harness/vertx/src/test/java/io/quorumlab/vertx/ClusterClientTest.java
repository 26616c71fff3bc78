package io.quorumlab.vertx;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.quorumlab.api.Bytes;
import io.quorumlab.api.Outcome;
import io.quorumlab.api.ReadMode;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(60)
class ClusterClientTest {
    private static final Bytes ONE = Bytes.utf8("1");

    @TempDir
    Path folder;

    @AutoClose
    private Founders cluster;

    @BeforeEach
    void describe() throws IOException {
        cluster = new Founders(folder, "");
    }

    @Test
    void pipelinedWritesApplyOnceHoweverOftenTheyAreSent() {
        cluster.start(1);
        cluster.start(2);
        ClusterClient client = cluster.open(cluster.file().client().retryAfter(Duration.ofMillis(20)));
        List<Future<Outcome>> writes =
                Stream.generate(() -> client.submit(ONE)).limit(500).toList();

        assertThat(Future.all(writes).await().list()).doesNotHaveDuplicates().hasOnlyElementsOfType(Outcome.Done.class);
        assertThat(client.read(Bytes.EMPTY, ReadMode.LOG).await()).isEqualTo(new Outcome.Done(Bytes.utf8("500")));
        assertThat(client.status(2).await().leader()).isEqualTo(1);
        assertThatThrownBy(client.status(3)::await).hasMessageContaining("Connection refused");
    }

    @Test
    void onItsOwnContextACallBeginsAtOnceAndEndsThere() {
        ClusterClient client = cluster.open(cluster.file().client());
        Promise<List<Object>> seen = Promise.promise();
        client.context().runOnContext(begun -> {
            Future<Outcome> write = client.submit(ONE);
            client.close();
            write.onSuccess(outcome -> seen.complete(List.of(outcome, Vertx.currentContext())));
        });

        assertThat(seen.future().await())
                .containsExactly(new Outcome.Unknown("the client is closed"), client.context());
        assertThat(client.submit(ONE).await()).isEqualTo(new Outcome.NotDone("the client is closed"));
    }

    @Test
    void aFailureNamesTheTroubleWithEachNode() {
        cluster.start(1);
        ClusterClient stranger = cluster.open(ClusterClient.builder("fixed", "other")
                .node(1, cluster.port(1))
                .node(2, cluster.port(2))
                .timeout(Duration.ofSeconds(1)));
        assertThatThrownBy(stranger.status(1)::await).hasMessageContaining("not 'other'");

        assertThat(stranger.submit(ONE).await().toString())
                .contains("NotDone", "n1: this node is in the cluster 'test', not 'other'", "n2: ", "refused");
    }

    @Test
    void pastItsLimitTheClientIsBusyAtOnce() {
        ClusterClient client = cluster.open(cluster.file().client());
        Bytes large = Bytes.wrap(new byte[(1 << 20) - TcpClient.OVERHEAD_BYTES]);
        for (int mebibytes = 0; mebibytes < 24; mebibytes++) {
            assertThat(client.submit(large).isComplete()).isFalse();
        }
        assertThat(client.submit(ONE).result().toString()).contains("NotDone", "busy");
    }
}
