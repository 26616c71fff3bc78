package io.quorumlab.internal.sim;

import static org.assertj.core.api.Assertions.assertThat;

import io.quorumlab.api.Bytes;
import io.quorumlab.internal.client.ClientCodec;
import io.quorumlab.internal.client.Reply;
import io.quorumlab.internal.client.Request;
import io.quorumlab.raft.Raft;
import io.quorumlab.spi.Decoder;
import io.quorumlab.spi.Encoder;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class SidecarCallTest {
    private static final Request CALL = new Request.SidecarCall(1, Bytes.utf8("watch"));

    @Test
    void aNodeWithoutASidecarRefusesIt() {
        OperatedCluster cluster = new OperatedCluster(new Raft(), 1);
        cluster.write(1);
        List<Reply> replies = new ArrayList<>();

        cluster.server(1).onRequest(CALL, replies::add);
        cluster.server(2).onRequest(new Request.Probe(1, CALL), replies::add);

        Reply refusal = new Reply.Refused(1, "this node has no sidecar");
        assertThat(replies).containsExactly(refusal, refusal);
    }

    @Test
    void itSurvivesTheCodec() {
        Encoder out = new Encoder();
        ClientCodec.REQUESTS.encode(CALL, out);

        assertThat(ClientCodec.REQUESTS.decode(new Decoder(out.toBytes()))).isEqualTo(CALL);
    }
}
