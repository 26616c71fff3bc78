package io.quorumlab.internal.trial.load;

import io.quorumlab.api.Bytes;
import io.quorumlab.api.Outcome;
import io.quorumlab.api.ReadMode;
import io.quorumlab.internal.linearizability.Budget;
import io.quorumlab.internal.linearizability.History;
import io.quorumlab.internal.linearizability.Linearizability;
import io.quorumlab.internal.linearizability.Operation;
import io.quorumlab.internal.linearizability.OperationResult;
import io.quorumlab.internal.linearizability.Verdict;
import io.quorumlab.internal.spec.TrialSpec;
import io.quorumlab.internal.spec.WorkloadSpec;
import io.quorumlab.internal.trial.ClientContext;
import io.quorumlab.kv.KvCommand;
import io.quorumlab.spi.Invariant;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Writes down the key-value operations of a trial as a history, and counts the local reads that were stale. */
public final class HistoryRecorder {
    /** A longer history is not kept, so that memory stays bounded. */
    static final int MAX_OPERATIONS = 2_000_000;

    private final ClientContext context;
    private final @Nullable Staleness staleness;
    private History.@Nullable Recorder recorder = new History.Recorder();
    private long operations;

    HistoryRecorder(ClientContext context) {
        this.context = context;
        WorkloadSpec workload = context.spec().workload();
        this.staleness = context.seesNodes()
                        && workload.readMode() == ReadMode.LOCAL
                        && workload.mix().hasReads()
                ? new Staleness()
                : null;
    }

    /** Notes an invocation, and returns what to call with its outcome. */
    Consumer<Outcome> invoke(Bytes encoded) {
        KvCommand command = KvCommand.decode(encoded);
        if (++operations > MAX_OPERATIONS) {
            recorder = null;
        }
        Consumer<Outcome> ending = recorder == null ? outcome -> {} : record(recorder, command);
        return staleness == null ? ending : ending.andThen(staleness.invoke(command, encoded));
    }

    void applied(Bytes command) {
        if (staleness != null) {
            staleness.applied(command);
        }
    }

    /** Null if it grew too long. */
    @Nullable
    public History history() {
        return recorder == null ? null : recorder.history();
    }

    /**
     * Checks a {@link #history}, if it must be linearizable.
     *
     * @return why that could not be decided, or null
     * @throws Invariant.Broken if it is not
     */
    @Nullable
    public String check(@Nullable History history) {
        if (!mustBeLinearizable()) {
            return null;
        }
        Verdict verdict = history == null
                ? new Verdict.Unknown("it has more than " + MAX_OPERATIONS + " operations")
                : Linearizability.check(history, Budget.DEFAULT);
        if (verdict instanceof Verdict.NotLinearizable bad) {
            throw new Invariant.Broken("linearizability", bad.explanation());
        }
        return verdict instanceof Verdict.Unknown unknown
                ? "the history could not be checked: " + unknown.reason()
                : null;
    }

    void finish() {
        if (staleness != null) {
            staleness.finish(context.measurements());
        }
    }

    /** In a measurement, stale local reads are a metric; and puts alone can be put in any order. */
    private boolean mustBeLinearizable() {
        WorkloadSpec workload = context.spec().workload();
        if (context.spec().ending() == TrialSpec.Ending.RECOVER) {
            return true;
        }
        return workload.mix().hasReads()
                ? workload.readMode() != ReadMode.LOCAL
                : workload.mix().compareAndSets() > 0;
    }

    private Consumer<Outcome> record(History.Recorder history, KvCommand command) {
        long process = operations % context.spec().workload().clients();
        int id = history.invoke(
                process,
                command.key().asUtf8(),
                operation(command),
                context.clock().now());
        return outcome -> {
            if (outcome instanceof Outcome.Done done) {
                history.ok(id, result(command, done.result()), context.clock().now());
            } else if (outcome instanceof Outcome.NotDone) {
                history.fail(id, context.clock().now());
            }
        };
    }

    private static Operation operation(KvCommand command) {
        if (command instanceof KvCommand.Put put) {
            return new Operation.Put(put.value().asUtf8());
        }
        if (command instanceof KvCommand.Append append) {
            return new Operation.Append(append.suffix().asUtf8());
        }
        if (command instanceof KvCommand.CompareAndSet swap) {
            return new Operation.CompareAndSet(text(swap.expected()), text(swap.value()));
        }
        return command instanceof KvCommand.Delete ? Operation.DELETE : Operation.GET;
    }

    private static OperationResult result(KvCommand command, Bytes result) {
        if (command instanceof KvCommand.Get) {
            return new OperationResult.Value(text(KvCommand.valueOf(result)));
        }
        return KvCommand.tookEffect(result) ? OperationResult.DONE : OperationResult.REFUSED;
    }

    private static @Nullable String text(@Nullable Bytes value) {
        return value == null ? null : value.asUtf8();
    }
}
