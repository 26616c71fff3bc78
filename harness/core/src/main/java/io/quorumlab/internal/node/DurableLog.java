package io.quorumlab.internal.node;

import io.quorumlab.api.Bytes;
import io.quorumlab.api.Nodes;
import io.quorumlab.internal.storage.LogOp;
import io.quorumlab.internal.storage.Wal;
import io.quorumlab.spi.Configuration;
import io.quorumlab.spi.Entry;
import io.quorumlab.spi.Invariant;
import io.quorumlab.spi.Snapshot;
import java.util.ArrayList;
import java.util.List;

/** Writes to memory and the write-ahead log together, and refuses any write that would undo a commit. */
final class DurableLog {
    private final int self;
    private final MemoryLog memory;
    private final Wal wal;
    private final NodeObserver observer;
    private final List<LogOp> unreported = new ArrayList<>();
    private long commitIndex;

    DurableLog(int self, MemoryLog memory, Wal wal, NodeObserver observer) {
        this.self = self;
        this.memory = memory;
        this.wal = wal;
        this.observer = observer;
        this.commitIndex = memory.baseIndex();
    }

    MemoryLog view() {
        return memory;
    }

    long commitIndex() {
        return commitIndex;
    }

    /** How many writes this life has made; they are durable once {@link #durable} has caught up with this. */
    long written() {
        return wal.appended();
    }

    long durable() {
        return wal.durable();
    }

    long durableGroups() {
        return wal.durableGroups();
    }

    void put(long index, Entry entry) {
        if (index <= commitIndex) {
            Entry decided = memory.get(index);
            if (decided == null || !decided.hasSameValue(entry)) {
                throw undoesCommit("overwrote", index);
            }
        }
        memory.put(index, entry);
        append(new LogOp.Put(index, entry));
    }

    void truncateFrom(long index) {
        if (index <= commitIndex) {
            throw undoesCommit("truncated", index);
        }
        if (index <= memory.lastIndex()) {
            memory.truncateFrom(index);
            append(new LogOp.TruncateFrom(index));
        }
    }

    void setHardState(Bytes state) {
        memory.setHardState(state);
        append(new LogOp.SetHardState(state));
    }

    /** Makes a peer's snapshot the base of the log. */
    void adopt(Snapshot snapshot, List<Configuration> history) {
        memory.adopt(snapshot, history);
        commitIndex = snapshot.index();
        append(new LogOp.Adopt(snapshot));
    }

    /** Has recovery start from this node's own snapshot, while memory keeps the entries above {@code baseIndex}. */
    void compact(Snapshot snapshot, long baseIndex) {
        memory.compact(new Snapshot(baseIndex, memory.stampAt(baseIndex)));
        append(new LogOp.Adopt(snapshot));
    }

    void commit(long index) {
        if (index <= commitIndex) {
            return;
        }
        long from = commitIndex + 1;
        for (long i = from; i <= index; i++) {
            if (memory.get(i) == null) {
                throw new Invariant.Broken(
                        "committed-hole", Nodes.name(self) + " committed index " + i + ", where it has no entry");
            }
        }
        commitIndex = index;
        observer.committed(from, index);
    }

    void reportWrites() {
        for (int i = 0; i < unreported.size(); i++) {
            observer.wrote(unreported.get(i));
        }
        unreported.clear();
    }

    /** Starts a sync, unless one is in flight. Called between calls to the replica, so none is split over two. */
    void flush() {
        reportWrites();
        wal.flush();
    }

    private void append(LogOp op) {
        wal.append(op);
        unreported.add(op);
        observer.writing(op);
    }

    private Invariant.Broken undoesCommit(String verb, long index) {
        return new Invariant.Broken(
                "commit-undone",
                Nodes.name(self) + " " + verb + " index " + index + " after committing through " + commitIndex);
    }
}
