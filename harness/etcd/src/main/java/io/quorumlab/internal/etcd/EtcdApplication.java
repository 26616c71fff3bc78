package io.quorumlab.internal.etcd;

import io.quorumlab.api.Bytes;
import io.quorumlab.etcd.store.Command.Put;
import io.quorumlab.etcd.store.Command.Range;
import io.quorumlab.etcd.store.CoordinationStore;
import io.quorumlab.etcd.store.Failure;
import io.quorumlab.etcd.store.KeyRange;
import io.quorumlab.etcd.store.Result;
import io.quorumlab.internal.kv.KeyChooser;
import io.quorumlab.internal.kv.KvApplication;
import io.quorumlab.spi.Application;
import io.quorumlab.spi.Rng;
import io.quorumlab.spi.Workload;
import java.util.Optional;
import java.util.function.Supplier;

/** The coordination store as what a cluster runs. In an experiment it meets reads and puts. */
public final class EtcdApplication implements Application {
    @Override
    public String name() {
        return "etcd";
    }

    @Override
    public CoordinationStore newStateMachine() {
        return new CoordinationStore();
    }

    @Override
    public boolean isRefusal(Bytes result) {
        return Result.decode(result) instanceof Result.Failed failed && failed.failure() == Failure.NO_SPACE;
    }

    @Override
    public Supplier<Operation> operations(Workload workload, Rng random) {
        Bytes value = Bytes.wrap(new byte[workload.valueBytes()]);
        KeyChooser keys = KeyChooser.of(workload.keys());
        return () -> {
            Bytes key = KvApplication.key(keys.draw(random));
            return random.chance(workload.mix().reads())
                    ? new Query(new Range(KeyRange.of(key)).encode())
                    : new Command(new Put(key, value, 0).encode());
        };
    }

    @Override
    public Optional<Namespace> namespace(Bytes prefix) {
        return Optional.of(new EtcdNamespace(prefix));
    }
}
