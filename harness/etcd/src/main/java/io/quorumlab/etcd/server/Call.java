package io.quorumlab.etcd.server;

import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Message;
import com.google.protobuf.Parser;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.grpc.common.GrpcHeaderNames;
import io.vertx.grpc.common.GrpcStatus;
import io.vertx.grpc.common.MessageSizeOverflowException;
import io.vertx.grpc.server.GrpcServerRequest;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One gRPC call, and the bytes that it holds in either direction. Whatever is sent after it has ended is dropped. */
final class Call {
    static final int MAX_REQUEST_BYTES = 2 << 20;
    static final int MAX_RESPONSE_BYTES = 32 << 20;

    private static final Logger LOG = LoggerFactory.getLogger(EtcdServer.class);
    private static final int PREFIX_BYTES = 5;
    private static final int READY_BYTES = 64 << 10;

    /** What a queued response is charged beyond its bytes, for the objects that hold it. */
    private static final int OVERHEAD_BYTES = 512;

    private final HttpServerRequest http;
    private final GrpcServerRequest<Buffer, Buffer> grpc;
    private final Connections.Client client;
    private Runnable onReady = () -> {};
    private Runnable onEnd = () -> {};
    private long takenBytes;
    private long unsentBytes;
    private boolean hasEnded;

    Call(HttpServerRequest http, GrpcServerRequest<Buffer, Buffer> grpc, Connections.Client client) {
        this.http = http;
        this.grpc = grpc;
        this.client = client;
        grpc.errorHandler(error -> abandon());
        grpc.exceptionHandler(cause -> abandon());
        grpc.response().exceptionHandler(cause -> abandon());
        grpc.invalidMessageHandler(invalid -> fail(
                invalid instanceof MessageSizeOverflowException
                        ? new EtcdError(GrpcStatus.RESOURCE_EXHAUSTED, "a message may have at most 2 MiB")
                        : malformed()));
    }

    String method() {
        return grpc.fullMethodName();
    }

    /** Whether the client would rather hear that there is no leader than wait for one. */
    boolean requiresLeader() {
        return "true".equals(http.getHeader("hasleader"));
    }

    /** Compressed messages are refused, as their size is unknown until too late. */
    boolean isCompressed() {
        String encoding = http.getHeader("grpc-encoding");
        return encoding != null && !encoding.equals("identity");
    }

    /** Hands over each request, and then says that there are no more. If {@code receiver} throws, the call fails. */
    <T> void receive(Parser<T> parser, Consumer<T> receiver, Runnable afterLast) {
        grpc.handler(message -> {
            takenBytes += PREFIX_BYTES + message.length();
            try {
                if (!hasEnded) {
                    receiver.accept(parser.parseFrom(message.getBytes()));
                }
            } catch (InvalidProtocolBufferException e) {
                fail(malformed());
            } catch (RuntimeException e) {
                fail(e);
            }
        });
        grpc.endHandler(last -> afterLast.run());
    }

    /** The part of a request that has arrived so far. */
    long partialBytes() {
        return http.bytesRead() - takenBytes;
    }

    /** Whether the client has taken nearly all that it was sent. */
    boolean isReady() {
        return !hasEnded && unsentBytes < READY_BYTES;
    }

    void onReady(Runnable action) {
        onReady = action;
    }

    void onEnd(Runnable action) {
        onEnd = action;
    }

    void send(Message response) {
        if (hasEnded) {
            return;
        }
        long bytes = (long) OVERHEAD_BYTES + response.getSerializedSize();
        unsentBytes += bytes;
        client.queue(bytes);
        if (!hasEnded) {
            grpc.response().write(Buffer.buffer(response.toByteArray())).onComplete(written -> {
                boolean wasReady = isReady();
                unsentBytes -= bytes;
                client.release(bytes);
                if (!wasReady && isReady()) {
                    onReady.run();
                }
            });
        }
    }

    void end() {
        if (!hasEnded) {
            abandon();
            grpc.response().end();
            if (!http.isEnded()) {
                // The rest of the request would otherwise be gathered, with nothing to count it.
                http.handler(ignored -> {});
            }
        }
    }

    void fail(Throwable cause) {
        if (hasEnded) {
            return;
        }
        if (cause instanceof EtcdError error) {
            // Not statusMessage, which escapes more than clients unescape.
            grpc.response().status(error.status).trailers().set(GrpcHeaderNames.GRPC_MESSAGE, error.escapedText());
        } else {
            LOG.error("{} failed", method(), cause);
            grpc.response().status(GrpcStatus.INTERNAL);
        }
        end();
    }

    /** Ends the call without a word to its client, which has gone. */
    void abandon() {
        if (!hasEnded) {
            hasEnded = true;
            client.remove(this);
            onEnd.run();
        }
    }

    static EtcdError malformed() {
        return new EtcdError(GrpcStatus.INTERNAL, "the request is not a message of its method");
    }
}
