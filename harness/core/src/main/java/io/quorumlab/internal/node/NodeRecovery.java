package io.quorumlab.internal.node;

import io.quorumlab.api.Bytes;
import io.quorumlab.api.StateMachine;
import io.quorumlab.internal.host.Disk;
import io.quorumlab.internal.storage.Identity;
import io.quorumlab.internal.storage.Recovered;
import io.quorumlab.internal.storage.SnapshotInput;
import io.quorumlab.internal.storage.SnapshotStore;
import io.quorumlab.internal.storage.StorageException;
import io.quorumlab.internal.storage.StoredState;
import io.quorumlab.internal.storage.Wal;
import io.quorumlab.spi.Entry;
import io.quorumlab.spi.Snapshot;
import java.io.IOException;
import java.util.function.LongConsumer;

/**
 * Loads a node's folder into memory. The constructor reads and judges, and only {@link #openLog} writes, so a start with
 * a wrong setting leaves the folder as it was.
 */
final class NodeRecovery {
    final SnapshotStore store;
    final Snapshot snapshot;
    final MemoryLog memory;
    final Sessions sessions;
    final StoredState stored;

    private final Disk disk;
    private final NodeConfig config;
    private final StateMachine machine;
    private final HeapBudget heap;

    /** Whether the data is known to be this application's. A guess is never recorded, as it could not be taken back. */
    private boolean isApplicationCertain;

    NodeRecovery(Disk disk, Identity identity, NodeConfig config, StateMachine machine, HeapBudget heap)
            throws IOException {
        this.disk = disk;
        this.config = config;
        this.machine = machine;
        this.stored = new StoredState(disk.folder(), identity, config.limits().segmentBytes());
        this.heap = heap;
        stored.expect(config.founding().voters(), config.application());
        this.isApplicationCertain = stored.isNew() || stored.application().isPresent();

        Recovered recovered = stored.recovered();
        this.store = new SnapshotStore(disk, identity);
        this.snapshot = recovered.snapshot();
        this.memory = new MemoryLog(config.founding());
        this.sessions = new Sessions();
        if (snapshot.index() > 0) {
            store.readNow(snapshot, this::restore);
        }
        recovered.entries().forEach(memory::put);
        memory.setHardState(recovered.hardState());
        checkOldData(recovered);
        if (sessions.limits() == null) {
            sessions.assumeLimit(formatOneSessionLimit());
        }
        // The log stays in memory, and what format 1 added to the state with it met no quota.
        heap.require(machine, memory.payloadBytes() * (stored.format() == 1 ? 2 : 1));
    }

    Wal openLog(LongConsumer onDurable) throws IOException {
        Wal wal = stored.openLog(disk, onDurable);
        stored.remember(config.founding().voters(), isApplicationCertain ? config.application() : "");
        return wal;
    }

    private void restore(SnapshotInput in) throws IOException {
        long logBytes = stored.recovered().entries().values().stream()
                .mapToLong(entry -> entry.payload().length())
                .sum();
        heap.requireSnapshot(machine, in.fileBytes() + logBytes);
        try {
            memory.adopt(snapshot, SnapshotBody.restore(in, sessions, machine));
        } catch (IOException | RuntimeException e) {
            if (isApplicationCertain || e instanceof StorageException) {
                throw e;
            }
            throw notThisApplication("its snapshot doesn't decode (" + e + ")");
        }
        isApplicationCertain |= in.read() < 0;
    }

    /** Judges the settings that the folder doesn't record by the data itself. Nothing has been written yet. */
    private void checkOldData(Recovered recovered) throws StorageException {
        if (!isApplicationCertain) {
            CommandCount commands = new CommandCount();
            for (Entry entry : recovered.entries().values()) {
                if (entry.kind() == Entry.Kind.COMMANDS) {
                    Batch.visit(entry.payload(), commands);
                }
            }
            // Any client can put a malformed command into the log, so a few must not lock its owner out.
            if (commands.foreign > commands.own) {
                throw notThisApplication(commands.foreign + " of the " + (commands.foreign + commands.own)
                        + " commands in its log don't decode");
            }
            isApplicationCertain = commands.own > 0 && commands.foreign == 0;
        }
    }

    /** The node's own limit is judged anew at each start, and nothing records it until the cluster takes a request. */
    private int formatOneSessionLimit() throws StorageException {
        FormatOneRequests requests = new FormatOneRequests(sessions);
        // Sessions are numbered in the order of their opening, so nothing after a hole can be judged.
        long index = snapshot.index();
        for (Entry entry; requests.recordedLimit().isEmpty() && (entry = memory.get(++index)) != null; ) {
            if (entry.kind() == Entry.Kind.COMMANDS) {
                Batch.visit(entry.payload(), requests);
            }
        }
        int own = config.limits().sessions();
        String objection = requests.recordedLimit().isPresent() ? null : requests.objectionTo(own);
        if (objection != null) {
            throw StorageException.foreign("this data of format 1 doesn't replay cleanly with limits.sessions at " + own
                    + ": " + objection + ". Start it with the limit that it was written under, and change that after"
                    + " the cluster has taken a write");
        }
        return requests.recordedLimit().orElse(own);
    }

    private StorageException notThisApplication(String evidence) {
        return StorageException.foreign("this data doesn't belong to " + StoredState.describe(config.application())
                + ": " + evidence + ". Start it with the application that wrote it");
    }

    private final class CommandCount implements Batch.Visitor {
        private long own;
        private long foreign;

        @Override
        public void write(long session, long sequence, long floor, Bytes command) {
            StateMachine.Origin origin = machine.originOf(command);
            own += origin == StateMachine.Origin.OWN ? 1 : 0;
            foreign += origin == StateMachine.Origin.FOREIGN ? 1 : 0;
        }
    }
}
