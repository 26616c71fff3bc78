package io.quorumlab.kv;

import io.quorumlab.api.Bytes;
import io.quorumlab.api.StateMachine;
import io.quorumlab.spi.Encoder;
import io.quorumlab.spi.MalformedException;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A map from bytes to bytes that applies {@link KvCommand}s. It is split into shards that are copied on the first write
 * after a capture, so a capture costs the same however large the state.
 */
public final class KvStore implements StateMachine {
    /** Appends stop here, so that a value always fits into a reply. */
    static final int MAX_VALUE_BYTES = 8 << 20;

    private static final int SHARDS = 64;
    private static final Shard EMPTY = new Shard();

    private final Shard[] shards = new Shard[SHARDS];
    /** The shards that no capture refers to, and that may therefore be changed in place. */
    private final BitSet owned = new BitSet(SHARDS);

    public KvStore() {
        Arrays.fill(shards, EMPTY);
    }

    public @Nullable Bytes get(Bytes key) {
        int hash = key.hashCode();
        return shards[shardOf(hash)].get(hash, key);
    }

    @Override
    public Bytes apply(Bytes encoded) {
        KvCommand command;
        try {
            command = KvCommand.decode(encoded);
        } catch (MalformedException e) {
            return KvCodec.NO;
        }
        Bytes key = command.key();
        if (command instanceof KvCommand.Put put) {
            set(key, put.value());
        } else if (command instanceof KvCommand.Delete) {
            set(key, null);
        } else if (command instanceof KvCommand.Append append) {
            Bytes value = Objects.requireNonNullElse(get(key), Bytes.EMPTY);
            if (append.suffix().length() > MAX_VALUE_BYTES - value.length()) {
                return KvCodec.NO;
            }
            set(key, value.concat(append.suffix()));
        } else if (command instanceof KvCommand.CompareAndSet swap && Objects.equals(get(key), swap.expected())) {
            set(key, swap.value());
        } else {
            return command instanceof KvCommand.Get ? query(encoded) : KvCodec.NO;
        }
        return KvCodec.YES;
    }

    @Override
    public Bytes query(Bytes encoded) {
        try {
            return KvCodec.value(new Encoder(), get(KvCommand.decode(encoded).key()))
                    .toBytes();
        } catch (MalformedException e) {
            return KvCodec.NO;
        }
    }

    @Override
    public String applicationName() {
        return "kv";
    }

    @Override
    public Origin originOf(Bytes encoded) {
        try {
            KvCommand.decode(encoded);
            return Origin.OWN;
        } catch (MalformedException e) {
            return Origin.FOREIGN;
        }
    }

    @Override
    public Capture capture() {
        Shard[] frozen = shards.clone();
        owned.clear();
        return out -> {
            new DataOutputStream(out)
                    .writeLong(Arrays.stream(frozen).mapToLong(Shard::size).sum());
            for (Shard shard : frozen) {
                shard.writeTo(out);
            }
        };
    }

    @Override
    public void restore(InputStream in) throws IOException {
        Arrays.fill(shards, EMPTY);
        owned.clear();
        DataInputStream data = new DataInputStream(in);
        for (long left = data.readLong(); left > 0; left--) {
            set(read(data), read(data));
        }
    }

    private void set(Bytes key, @Nullable Bytes value) {
        int hash = key.hashCode();
        int shard = shardOf(hash);
        if (!owned.get(shard)) {
            shards[shard] = shards[shard].copy();
            owned.set(shard);
        }
        if (value == null) {
            shards[shard].remove(hash, key);
        } else {
            shards[shard].put(hash, key, value);
        }
    }

    private static int shardOf(int hash) {
        return hash & (SHARDS - 1);
    }

    private static Bytes read(DataInputStream in) throws IOException {
        int length = in.readInt();
        byte[] bytes = in.readNBytes(Math.max(0, length));
        if (bytes.length != length) {
            throw new MalformedException("a key-value snapshot ends early");
        }
        return Bytes.wrap(bytes);
    }
}
