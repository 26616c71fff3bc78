package io.quorumlab.vertx;

import io.quorumlab.api.NodeStatus;
import io.quorumlab.internal.client.ClientCodec;
import io.quorumlab.internal.client.ClientLinks;
import io.quorumlab.internal.client.Reply;
import io.quorumlab.internal.client.Request;
import io.quorumlab.internal.vertx.Loop;
import io.quorumlab.internal.vertx.net.Handshake;
import io.quorumlab.internal.vertx.net.TcpClientLinks;
import io.quorumlab.spi.Decoder;
import io.vertx.core.Promise;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Asks nodes about themselves, on connections of its own so that no answer queues behind a client's load. */
final class StatusCalls implements ClientLinks.Inbox {
    private final Loop loop;
    private final long timeoutNanos;
    private final TcpClientLinks links;
    private final Map<Long, Call> calls = new HashMap<>();
    private long nextId;

    private record Call(long id, int node, Promise<NodeStatus> status) {}

    StatusCalls(Loop loop, Function<ClientLinks.Inbox, TcpClientLinks> connect, long timeoutNanos) {
        this.loop = loop;
        this.timeoutNanos = Math.min(timeoutNanos, Handshake.TIMEOUT_NANOS);
        this.links = connect.apply(this);
    }

    void ask(int node, Promise<NodeStatus> status) {
        Call call = new Call(nextId++, node, status);
        calls.put(call.id(), call);
        loop.after(timeoutNanos, () -> fail(call, "no answer in time"));
        links.send(node, new Request.Status(call.id()));
    }

    void close() {
        links.close();
        List.copyOf(calls.values()).forEach(call -> fail(call, "the client is closed"));
    }

    @Override
    public void onReply(int node, Reply reply) {
        Call call = calls.get(reply.id());
        if (call != null && reply instanceof Reply.Done done) {
            NodeStatus status = ClientCodec.STATUS.decode(new Decoder(done.result()));
            calls.remove(call.id());
            call.status().complete(status);
        }
    }

    @Override
    public void onUnreachable(int node) {
        for (Call call : List.copyOf(calls.values())) {
            if (call.node() == node) {
                fail(call, links.troubleWith(node));
            }
        }
    }

    private void fail(Call call, String reason) {
        if (calls.remove(call.id()) != null) {
            call.status().fail(new IOException(reason));
        }
    }
}
