package io.quorumlab.internal.kv;

import io.quorumlab.api.Bytes;
import io.quorumlab.kv.KvCommand;
import io.quorumlab.spi.Application;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** The keys under a prefix. The store can't list them, so this remembers those that may have been written. */
final class KvNamespace implements Application.Namespace {
    private final Bytes prefix;
    private final Set<Bytes> written = new LinkedHashSet<>();

    KvNamespace(Bytes prefix) {
        this.prefix = prefix;
    }

    @Override
    public Bytes confine(Bytes operation) {
        KvCommand command = KvCommand.decode(operation);
        Bytes key = prefix.concat(command.key());
        if (command instanceof KvCommand.Get) {
            return new KvCommand.Get(key).encode();
        }
        written.add(key);
        if (command instanceof KvCommand.Put put) {
            return new KvCommand.Put(key, put.value()).encode();
        } else if (command instanceof KvCommand.Append append) {
            return new KvCommand.Append(key, append.suffix()).encode();
        } else if (command instanceof KvCommand.CompareAndSet swap) {
            return new KvCommand.CompareAndSet(key, swap.expected(), swap.value()).encode();
        }
        return new KvCommand.Delete(key).encode();
    }

    @Override
    public List<Bytes> cleanUp() {
        return written.stream().map(key -> new KvCommand.Delete(key).encode()).toList();
    }
}
