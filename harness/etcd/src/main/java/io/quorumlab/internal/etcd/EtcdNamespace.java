package io.quorumlab.internal.etcd;

import io.quorumlab.api.Bytes;
import io.quorumlab.etcd.store.Command;
import io.quorumlab.etcd.store.KeyRange;
import io.quorumlab.spi.Application;
import java.util.List;

/** The keys under a prefix, for the puts and the reads of one key that {@link EtcdApplication} draws. */
record EtcdNamespace(Bytes prefix) implements Application.Namespace {
    @Override
    public Bytes confine(Bytes operation) {
        Command command = Command.decode(operation);
        if (command instanceof Command.Put put) {
            return new Command.Put(prefix.concat(put.key()), put.value(), put.lease()).encode();
        }
        Bytes key = ((Command.Range) command).range().key();
        return new Command.Range(KeyRange.of(prefix.concat(key))).encode();
    }

    @Override
    public List<Bytes> cleanUp() {
        return List.of(new Command.Delete(KeyRange.prefix(prefix), false).encode());
    }
}
