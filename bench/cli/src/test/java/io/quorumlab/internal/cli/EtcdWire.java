package io.quorumlab.internal.cli;

import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Message;
import com.google.protobuf.Parser;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpClientAgent;
import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.http.HttpClientRequest;
import io.vertx.core.http.HttpClientResponse;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpVersion;
import io.vertx.core.parsetools.RecordParser;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;

/** One connection to etcd's API on loopback. It frames gRPC by hand, so it shares nothing with the server and can misbehave. */
final class EtcdWire implements AutoCloseable {
    static final String OK = "0 ";
    static final String BROKEN = "broken";

    private final HttpClientAgent client;
    private final int port;

    EtcdWire(Vertx vertx, int port) {
        this.port = port;
        this.client = vertx.createHttpClient(
                new HttpClientOptions().setProtocolVersion(HttpVersion.HTTP_2).setHttp2ClearTextUpgrade(false));
    }

    /** Begins a call, with headers as names and values. */
    Stream open(String method, String... headers) {
        return new Stream(method, headers);
    }

    /** Makes a call of one request. */
    Stream call(String method, Message request) {
        return open(method).send(request).end();
    }

    @Override
    public void close() {
        client.close().await();
    }

    static Buffer frame(byte[] message) {
        return Buffer.buffer().appendByte((byte) 0).appendInt(message.length).appendBytes(message);
    }

    final class Stream {
        private final BlockingQueue<Optional<Buffer>> messages = new LinkedBlockingQueue<>();
        private final CompletableFuture<String> status = new CompletableFuture<>();
        private final HttpClientRequest request;
        private boolean isPrefix = true;

        private Stream(String method, String... headers) {
            request = client.request(HttpMethod.POST, port, "127.0.0.1", "/etcdserverpb." + method)
                    .await()
                    .setChunked(true)
                    .putHeader("content-type", "application/grpc")
                    .putHeader("te", "trailers");
            for (int at = 0; at < headers.length; at += 2) {
                request.putHeader(headers[at], headers[at + 1]);
            }
            request.exceptionHandler(cause -> {});
            request.response().onComplete(this::read, cause -> finish(BROKEN));
        }

        Stream send(Message message) {
            write(frame(message.toByteArray()));
            return this;
        }

        Future<Void> write(Buffer bytes) {
            return request.write(bytes);
        }

        Stream end() {
            request.end();
            return this;
        }

        void cancel() {
            request.cancel().await();
        }

        /** Stops reading, once a response has begun. */
        void stall() {
            request.response().await().pause();
        }

        Stream neverRead() {
            request.response().onSuccess(HttpClientResponse::pause);
            return this;
        }

        void resume() {
            request.response().await().resume();
        }

        /** The next response, or nothing if the call has ended. */
        <T> Optional<T> poll(Parser<T> parser) throws InterruptedException, InvalidProtocolBufferException {
            Optional<Buffer> message = messages.take();
            return message.isEmpty()
                    ? Optional.empty()
                    : Optional.of(parser.parseFrom(message.get().getBytes()));
        }

        <T> T next(Parser<T> parser) throws InterruptedException, InvalidProtocolBufferException {
            return poll(parser).orElseThrow(() -> new AssertionError("the call ended with: " + status()));
        }

        /** Waits for the end: the code, a space and the message, with its escapes left in. */
        String status() {
            return status.copy().orTimeout(60, TimeUnit.SECONDS).join();
        }

        private void read(HttpClientResponse response) {
            RecordParser frames = RecordParser.newFixed(5);
            frames.handler(part -> {
                int length = isPrefix ? part.getInt(1) : 0;
                if (length == 0) {
                    messages.add(Optional.of(isPrefix ? Buffer.buffer() : part));
                }
                isPrefix = length == 0;
                frames.fixedSizeMode(isPrefix ? 5 : length);
            });
            response.handler(frames).exceptionHandler(cause -> finish(BROKEN)).endHandler(last -> {
                var fields = response.getHeader("grpc-status") == null ? response.trailers() : response.headers();
                String text = Objects.requireNonNullElse(fields.get("grpc-message"), "");
                finish(fields.get("grpc-status") + " " + text);
            });
        }

        private void finish(String ending) {
            status.complete(ending);
            messages.add(Optional.empty());
        }
    }
}
