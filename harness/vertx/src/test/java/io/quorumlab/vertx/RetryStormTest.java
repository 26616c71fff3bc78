package io.quorumlab.vertx;

import static org.assertj.core.api.Assertions.assertThat;

import io.quorumlab.api.Bytes;
import io.quorumlab.api.Outcome;
import io.quorumlab.api.ReadMode;
import io.quorumlab.internal.client.ClientCodec;
import io.quorumlab.internal.client.Reply;
import io.quorumlab.internal.vertx.fixture.Wire;
import io.quorumlab.spi.Decoder;
import io.quorumlab.spi.Encoder;
import io.vertx.core.Future;
import java.io.IOException;
import java.net.ServerSocket;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** The test plays a node that pauses, and counts what the real client has piled up in its socket meanwhile. */
@Timeout(120)
class RetryStormTest {
    private static final int CALLS = 200;
    private static final Duration RETRY_AFTER = Duration.ofMillis(20);

    private final Set<Long> answered = new HashSet<>();
    private int requests;

    @Test
    void aPausedNodeIsNotSentEveryCallAgainAndAgain() throws IOException, InterruptedException {
        try (ServerSocket listener = Wire.listen()) {
            ClusterClient client = ClusterClient.builder("stub", "test")
                    .node(1, listener.getLocalPort())
                    .retryAfter(RETRY_AFTER)
                    .timeout(Duration.ofMinutes(2))
                    .open()
                    .await();
            try {
                List<Future<Outcome>> reads =
                        Stream.generate(() -> read(client)).limit(CALLS).toList();
                try (Wire node = Wire.welcome(listener)) {
                    Thread.sleep(25 * RETRY_AFTER.toMillis());
                    answerUntil(CALLS, node);
                    assertThat(Future.all(reads).await().list()).hasOnlyElementsOfType(Outcome.Done.class);

                    // One more call comes behind every copy of the others.
                    Future<Outcome> last = read(client);
                    answerUntil(CALLS + 1, node);
                    assertThat(last.await()).isInstanceOf(Outcome.Done.class);
                }
            } finally {
                client.close().await();
            }
        }
        assertThat(requests).isLessThan(4 * CALLS);
    }

    private static Future<Outcome> read(ClusterClient client) {
        return client.read(Bytes.EMPTY, ReadMode.LOG);
    }

    private void answerUntil(int calls, Wire node) throws IOException {
        while (answered.size() < calls) {
            long id = ClientCodec.REQUESTS.decode(new Decoder(node.receive())).id();
            requests++;
            if (answered.add(id)) {
                Encoder reply = new Encoder();
                ClientCodec.REPLIES.encode(new Reply.Done(id, Bytes.EMPTY), reply);
                node.send(reply.toBytes());
            }
        }
    }
}
