package io.quorumlab.etcd.store;

import io.quorumlab.api.Bytes;
import org.pcollections.TreePMap;

/** The whole store at one moment. It is immutable and shares what is unchanged with its successor, so any thread may keep it. */
public final class State {
    final StoreLimits limits;
    final TreePMap<Bytes, KeyValue> keys;
    final Leases leases;
    final History history;
    private final long step;
    private final long bytes;

    State(StoreLimits limits, TreePMap<Bytes, KeyValue> keys, Leases leases, History history, long step, long bytes) {
        this.limits = limits;
        this.keys = keys;
        this.leases = leases;
        this.history = history;
        this.step = step;
        this.bytes = bytes;
    }

    static State empty(StoreLimits limits) {
        return new State(limits, TreePMap.empty(), Leases.NONE, History.after(History.FIRST_REVISION), 0, 0);
    }

    State with(StoreLimits changed) {
        return new State(changed, keys, leases, history, step, bytes);
    }

    public long revision() {
        return history.revision();
    }

    /** The lowest revision that can be read or watched. */
    public long oldestRevision() {
        return history.oldest();
    }

    /** Counts the commands that changed anything. Unlike the revision, it counts those that changed only a lease. */
    public long step() {
        return step;
    }

    /** What counts towards {@link StoreLimits#stateBytes}. */
    public long bytes() {
        return bytes;
    }

    public StoreLimits limits() {
        return limits;
    }

    /** Answers a read-only command, with its own limit in place of {@link StoreLimits#answerBytes}. */
    public Result read(Command command, long answerBytes) {
        return command.isReadOnly()
                ? new Transition(this, answerBytes).run(command).result()
                : new Result.Failed(revision(), Failure.NOT_READ_ONLY);
    }
}
