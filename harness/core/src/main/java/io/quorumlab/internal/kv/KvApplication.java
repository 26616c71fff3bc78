package io.quorumlab.internal.kv;

import io.quorumlab.api.Bytes;
import io.quorumlab.api.StateMachine;
import io.quorumlab.kv.KvCommand;
import io.quorumlab.kv.KvStore;
import io.quorumlab.spi.Application;
import io.quorumlab.spi.KeyValueView;
import io.quorumlab.spi.Rng;
import io.quorumlab.spi.Workload;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The key-value store under a {@link Workload}'s mix. No value is written twice, so a read names the write it saw. */
public final class KvApplication implements Application, KeyValueView {
    public static final String NAME = "kv";

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public StateMachine newStateMachine() {
        return new KvStore();
    }

    @Override
    public Supplier<Operation> operations(Workload workload, Rng random) {
        return new Generator(workload, random);
    }

    @Override
    public Optional<Namespace> namespace(Bytes prefix) {
        return Optional.of(new KvNamespace(prefix));
    }

    @Override
    public Optional<KeyValueView> keyValueView() {
        return Optional.of(this);
    }

    @Override
    public Access access(Bytes operation) {
        KvCommand command = KvCommand.decode(operation);
        if (command instanceof KvCommand.Put put) {
            return new Access(Kind.PUT, put.key(), put.value(), null);
        } else if (command instanceof KvCommand.Append append) {
            return new Access(Kind.APPEND, append.key(), append.suffix(), null);
        } else if (command instanceof KvCommand.CompareAndSet swap) {
            return new Access(Kind.COMPARE_AND_SET, swap.key(), swap.value(), swap.expected());
        }
        return new Access(command instanceof KvCommand.Delete ? Kind.DELETE : Kind.GET, command.key(), null, null);
    }

    @Override
    public @Nullable Bytes valueOf(Bytes result) {
        return KvCommand.valueOf(result);
    }

    @Override
    public boolean tookEffect(Bytes result) {
        return KvCommand.tookEffect(result);
    }

    @Override
    public Bytes keyAt(int rank) {
        return key(rank);
    }

    @Override
    public Bytes get(Bytes key) {
        return new KvCommand.Get(key).encode();
    }

    /** The key numbered {@code rank}, from 0. */
    public static Bytes key(int rank) {
        return Bytes.utf8("k" + rank);
    }

    private static final class Generator implements Supplier<Operation> {
        private final Workload workload;
        private final Rng random;
        private final KeyChooser keys;
        private final Map<Bytes, Bytes> lastWritten = new HashMap<>();
        private long values;

        Generator(Workload workload, Rng random) {
            this.workload = workload;
            this.random = random;
            this.keys = KeyChooser.of(workload.keys());
        }

        @Override
        public Operation get() {
            Bytes key = key(keys.draw(random));
            Workload.Mix mix = workload.mix();
            double draw = random.nextDouble() - mix.reads();
            if (draw < 0) {
                return new Query(new KvCommand.Get(key).encode());
            }
            draw -= mix.readModifyWrites();
            if (draw < 0) {
                return new QueryThenCommand(new KvCommand.Get(key).encode(), put(key).encode());
            }
            draw -= mix.appends();
            if (draw < 0) {
                return new Command(new KvCommand.Append(key, nextValue()).encode());
            }
            draw -= mix.compareAndSets();
            if (draw < 0) {
                // Expecting the last value offered makes some succeed and some fail.
                Bytes expected = lastWritten.get(key);
                return new Command(new KvCommand.CompareAndSet(key, expected, put(key).value()).encode());
            }
            if (draw < mix.deletes()) {
                lastWritten.remove(key);
                return new Command(new KvCommand.Delete(key).encode());
            }
            return new Command(put(key).encode());
        }

        private KvCommand.Put put(Bytes key) {
            Bytes value = nextValue();
            if (workload.mix().compareAndSets() > 0) {
                lastWritten.put(key, value);
            }
            return new KvCommand.Put(key, value);
        }

        /** A serial number, padded with at least one dot to the value size. */
        private Bytes nextValue() {
            byte[] serial = Long.toString(++values).getBytes(StandardCharsets.US_ASCII);
            byte[] value = Arrays.copyOf(serial, Math.max(serial.length + 1, workload.valueBytes()));
            Arrays.fill(value, serial.length, value.length, (byte) '.');
            return Bytes.wrap(value);
        }
    }
}
