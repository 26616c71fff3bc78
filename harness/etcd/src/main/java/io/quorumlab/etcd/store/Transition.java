package io.quorumlab.etcd.store;

import io.quorumlab.api.Bytes;
import io.quorumlab.etcd.store.Command.Delete;
import io.quorumlab.etcd.store.Command.Op;
import io.quorumlab.etcd.store.Command.Put;
import io.quorumlab.etcd.store.Command.Range;
import io.quorumlab.etcd.store.Command.Txn;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.pcollections.TreePMap;

/** Runs one command on one state. */
final class Transition {
    private final State before;
    private final Scan scan;
    private final List<Event> events = new ArrayList<>(1);
    private TreePMap<Bytes, KeyValue> keys;
    private Leases leases;
    private long bytes;
    private boolean hasChanged;

    record Ending(State state, Result result) {}

    Transition(State before, long answerBytes) {
        this.before = before;
        this.scan = new Scan(before, answerBytes);
        this.keys = before.keys;
        this.leases = before.leases;
        this.bytes = before.bytes();
    }

    Ending run(Command command) {
        try {
            Result result = dispatch(command);
            // A store that is above a lowered quota must still be able to shrink, and to renew its leases.
            Refusal.unless(bytes <= Math.max(before.limits.stateBytes(), before.bytes()), Failure.NO_SPACE);
            if (!hasChanged) {
                return new Ending(before, result);
            }
            History history = events.isEmpty()
                    ? before.history
                    : before.history.plus(events).trimmed(before.limits);
            return new Ending(new State(before.limits, keys, leases, history, step(), bytes), result);
        } catch (Refusal refusal) {
            return new Ending(before, new Result.Failed(before.revision(), refusal.failure));
        }
    }

    private Result dispatch(Command command) {
        if (command instanceof Op op) {
            Validation.check(op);
            if (op instanceof Txn txn) {
                checkAhead(txn);
            }
            return execute(op);
        } else if (command instanceof Command.Grant grant) {
            return describe(grant(grant), false);
        } else if (command instanceof Command.Renew renew) {
            setLeases(leases.renew(renew.lease(), nextStep()));
            return describe(renew.lease(), false);
        } else if (command instanceof Command.Describe describe) {
            return describe(describe.lease(), describe.wantsKeys());
        } else if (command instanceof Command.Revoke revoke) {
            revoke(revoke.lease());
        } else if (command instanceof Command.Expire expire && leases.isUnrenewedSince(expire.lease(), expire.asOf())) {
            revoke(expire.lease());
        } else if (command instanceof Command.RenewAll) {
            setLeases(leases.renewAll(nextStep()));
        }
        return new Result.Reached(revision(), step());
    }

    private Result execute(Op op) {
        if (op instanceof Range range) {
            return scan.read(range, keys, revision());
        } else if (op instanceof Put put) {
            return put(put);
        } else if (op instanceof Delete delete) {
            return delete(delete);
        }
        Txn txn = (Txn) op;
        boolean succeeded = succeeds(txn);
        List<Result> results = new ArrayList<>();
        for (Op inner : succeeded ? txn.then() : txn.otherwise()) {
            results.add(execute(inner));
        }
        return new Result.Branch(revision(), succeeded, results);
    }

    /** Of several faults in a transaction, etcd names those of its puts first, and a missing key before a missing lease. */
    private void checkAhead(Txn txn) {
        for (Op op : succeeds(txn) ? txn.then() : txn.otherwise()) {
            if (op instanceof Txn inner) {
                checkAhead(inner);
            } else if (op instanceof Put put) {
                checkKey(put);
                checkLease(put);
            }
        }
    }

    private boolean succeeds(Txn txn) {
        return txn.conditions().stream().allMatch(scan::holds);
    }

    private void checkKey(Put put) {
        Refusal.unless(!(put.keepsValue() || put.keepsLease()) || keys.containsKey(put.key()), Failure.KEY_NOT_FOUND);
    }

    private void checkLease(Put put) {
        Refusal.unless(put.lease() == 0 || leases.contains(put.lease()), Failure.LEASE_NOT_FOUND);
    }

    private Result put(Put put) {
        checkLease(put);
        checkKey(put);
        long revision = before.revision() + 1;
        KeyValue previous = keys.get(put.key());
        KeyValue pair = previous == null
                ? new KeyValue(put.key().compact(), put.value().compact(), revision, revision, 1, put.lease())
                : new KeyValue(
                        previous.key(),
                        put.keepsValue() ? previous.value() : put.value().compact(),
                        previous.createRevision(),
                        revision,
                        previous.version() + 1,
                        put.keepsLease() ? previous.lease() : put.lease());
        keys = keys.plus(pair.key(), pair);
        setLeases(leases.move(pair.key(), previous == null ? 0 : previous.lease(), pair.lease()));
        bytes += pair.weight() - (previous == null ? 0 : previous.weight());
        events.add(new Event(revision, pair.key(), pair, previous));
        if (previous == null || !put.wantsPrevious()) {
            return new Result.Stored(revision, null);
        }
        scan.answer(previous.weight());
        return new Result.Stored(revision, previous);
    }

    private Result delete(Delete delete) {
        List<KeyValue> doomed = List.copyOf(delete.range().within(keys).values());
        if (delete.wantsPrevious()) {
            doomed.forEach(pair -> scan.answer(pair.weight()));
        }
        doomed.forEach(this::remove);
        return new Result.Deleted(revision(), doomed.size(), delete.wantsPrevious() ? doomed : List.of());
    }

    private void remove(KeyValue pair) {
        keys = keys.minus(pair.key());
        setLeases(leases.move(pair.key(), pair.lease(), 0));
        bytes -= pair.weight();
        events.add(new Event(before.revision() + 1, pair.key(), null, pair));
    }

    private long grant(Command.Grant grant) {
        Refusal.unless(
                grant.ttlMillis() > 0 && grant.ttlMillis() <= Command.Grant.MAX_TTL_MILLIS, Failure.TTL_OUT_OF_RANGE);
        Refusal.unless(!leases.contains(grant.lease()), Failure.LEASE_EXISTS);
        long id = grant.lease();
        // Steps never repeat, so no id is given out twice, and a holder that was away can't renew a stranger's lease.
        for (long candidate = nextStep() << 16; id == 0; candidate++) {
            id = leases.contains(candidate) ? 0 : candidate;
        }
        setLeases(leases.grant(id, grant.ttlMillis(), nextStep()));
        bytes += KeyValue.OVERHEAD_BYTES;
        return id;
    }

    private void revoke(long id) {
        for (Bytes key : leases.get(id).keys()) {
            remove(Objects.requireNonNull(keys.get(key)));
        }
        setLeases(leases.minus(id));
        bytes -= KeyValue.OVERHEAD_BYTES;
    }

    private Result describe(long id, boolean wantsKeys) {
        Leases.Lease lease = leases.get(id);
        List<Bytes> attached = wantsKeys ? List.copyOf(lease.keys()) : List.of();
        attached.forEach(key -> scan.answer((long) KeyValue.OVERHEAD_BYTES + key.length()));
        return new Result.Leased(revision(), id, lease.ttlMillis(), attached);
    }

    /** Every change passes through here, a key's too. */
    private void setLeases(Leases changed) {
        leases = changed;
        hasChanged = true;
    }

    private long revision() {
        return before.revision() + (events.isEmpty() ? 0 : 1);
    }

    private long step() {
        return hasChanged ? nextStep() : before.step();
    }

    private long nextStep() {
        return before.step() + 1;
    }
}
