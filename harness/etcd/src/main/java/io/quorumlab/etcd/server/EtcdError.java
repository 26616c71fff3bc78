package io.quorumlab.etcd.server;

import io.quorumlab.etcd.store.Failure;
import io.vertx.grpc.common.GrpcStatus;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;

/** A call's failure. etcd's clients tell its errors apart by their exact text, so those that it has are spelt as it spells them. */
final class EtcdError extends RuntimeException {
    private static final long serialVersionUID = 1;

    final GrpcStatus status;
    final String text;

    EtcdError(GrpcStatus status, String text) {
        super(text, null, false, false);
        this.status = status;
        this.text = text;
    }

    /** The text with only those escapes that gRPC requires. Node.js's client would leave an escaped colon as it is. */
    String escapedText() {
        StringBuilder escaped = new StringBuilder();
        for (byte b : text.getBytes(StandardCharsets.UTF_8)) {
            if (b >= ' ' && b <= '~' && b != '%') {
                escaped.append((char) b);
            } else {
                escaped.append('%').append(HexFormat.of().withUpperCase().toHexDigits(b));
            }
        }
        return escaped.toString();
    }

    static EtcdError of(Failure failure) {
        return switch (failure) {
            case EMPTY_KEY -> invalid("key is not provided");
            case KEY_NOT_FOUND -> invalid("key not found");
            case VALUE_PROVIDED -> invalid("value is provided");
            case LEASE_PROVIDED -> invalid("lease is provided");
            case TOO_MANY_OPS -> invalid("too many operations in txn request");
            case DUPLICATE_KEY -> invalid("duplicate key given in txn request");
            case COMPACTED -> known(GrpcStatus.OUT_OF_RANGE, "mvcc: required revision has been compacted");
            case FUTURE_REVISION -> known(GrpcStatus.OUT_OF_RANGE, "mvcc: required revision is a future revision");
            case LEASE_NOT_FOUND -> known(GrpcStatus.NOT_FOUND, "requested lease not found");
            case LEASE_EXISTS -> known(GrpcStatus.FAILED_PRECONDITION, "lease already exists");
            case TTL_OUT_OF_RANGE -> known(GrpcStatus.OUT_OF_RANGE, "too large lease TTL");
            case NO_SPACE -> known(GrpcStatus.RESOURCE_EXHAUSTED, "mvcc: database space exceeded");
            case TOO_COSTLY ->
                new EtcdError(
                        GrpcStatus.RESOURCE_EXHAUSTED, "the request covers too much: set a limit, or narrow its range");
            case MALFORMED, NOT_READ_ONLY ->
                new EtcdError(GrpcStatus.INTERNAL, "the store refused a command: " + failure);
        };
    }

    static EtcdError invalid(String text) {
        return known(GrpcStatus.INVALID_ARGUMENT, text);
    }

    static EtcdError busy() {
        return known(GrpcStatus.RESOURCE_EXHAUSTED, "too many requests");
    }

    /** A write that ends so may still take effect. */
    static EtcdError timedOut() {
        return known(GrpcStatus.UNAVAILABLE, "request timed out");
    }

    static EtcdError noLeader() {
        return known(GrpcStatus.UNAVAILABLE, "no leader");
    }

    static EtcdError badTransferee() {
        return known(GrpcStatus.FAILED_PRECONDITION, "bad leader transferee");
    }

    static EtcdError unimplemented(String what) {
        return new EtcdError(GrpcStatus.UNIMPLEMENTED, "Quorumlab does not implement " + what);
    }

    private static EtcdError known(GrpcStatus status, String text) {
        return new EtcdError(status, "etcdserver: " + text);
    }
}
