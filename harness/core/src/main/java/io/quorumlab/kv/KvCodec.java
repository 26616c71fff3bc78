package io.quorumlab.kv;

import io.quorumlab.api.Bytes;
import io.quorumlab.spi.Decoder;
import io.quorumlab.spi.Encoder;
import io.quorumlab.spi.MalformedException;
import org.jspecify.annotations.Nullable;

/** The bytes of key-value commands and their results. */
final class KvCodec {
    static final Bytes YES = new Encoder().flag(true).toBytes();
    static final Bytes NO = new Encoder().flag(false).toBytes();

    static final Bytes FULL = new Encoder().tag(2).toBytes();
    static final Bytes TOO_LONG = new Encoder().tag(3).toBytes();

    private static final int PUT_OVERHEAD_BYTES = 16;

    private KvCodec() {}

    static Bytes encode(KvCommand command) {
        if (command instanceof KvCommand.Put put) {
            // The commonest and longest command is sized beforehand, so that its value is copied only once.
            Encoder sized = new Encoder(put.key().length() + put.value().length() + PUT_OVERHEAD_BYTES);
            return sized.bytes(put.key()).tag(1).bytes(put.value()).view();
        }
        Encoder out = new Encoder().bytes(command.key());
        if (command instanceof KvCommand.Delete) {
            out.tag(2);
        } else if (command instanceof KvCommand.Append append) {
            out.tag(3).bytes(append.suffix());
        } else if (command instanceof KvCommand.CompareAndSet swap) {
            value(value(out.tag(4), swap.expected()), swap.value());
        } else {
            out.tag(0);
        }
        return out.toBytes();
    }

    static KvCommand decode(Bytes encoded) {
        Decoder in = new Decoder(encoded);
        Bytes key = in.bytes();
        int tag = in.tag();
        KvCommand command = switch (tag) {
            case 0 -> new KvCommand.Get(key);
            case 1 -> new KvCommand.Put(key, in.bytes());
            case 2 -> new KvCommand.Delete(key);
            case 3 -> new KvCommand.Append(key, in.bytes());
            case 4 -> new KvCommand.CompareAndSet(key, value(in), value(in));
            default -> throw new MalformedException(tag + " is not a key-value command");
        };
        in.expectEnd();
        return command;
    }

    static Encoder value(Encoder out, @Nullable Bytes value) {
        return value == null ? out.flag(false) : out.flag(true).bytes(value);
    }

    static @Nullable Bytes value(Decoder in) {
        return in.flag() ? in.bytes() : null;
    }
}
