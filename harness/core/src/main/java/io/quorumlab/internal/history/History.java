package io.quorumlab.internal.history;

import io.quorumlab.internal.history.Call.Moment;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The operations that clients ran against a key-value store, and how they overlapped in real time. Immutable. */
public final class History {
    private final @Nullable String initialValue;
    private final List<Call> calls;

    History(@Nullable String initialValue, List<Call> calls) {
        this.initialValue = initialValue;
        this.calls = List.copyOf(calls);
    }

    /** The value that every key starts with; null if keys start absent. */
    public @Nullable String initialValue() {
        return initialValue;
    }

    /** In order of invocation. */
    public List<Call> calls() {
        return calls;
    }

    public int size() {
        return calls.size();
    }

    /**
     * Records a history of keys that start absent. The order of the calls to a recorder is real time. An operation
     * that is never ended has an unknown outcome and stays open for ever: that is how to record a timeout. A process
     * may have many operations open. Not thread-safe.
     */
    public static final class Recorder {
        private final List<Call> calls = new ArrayList<>();
        private int events;

        /** Returns the id by which to end the operation. */
        public int invoke(long process, String key, Operation operation) {
            return invoke(process, key, operation, Moment.UNTIMED);
        }

        public int invoke(long process, String key, Operation operation, long timeNanos) {
            return invoke(process, key, operation, now(timeNanos));
        }

        int invoke(long process, String key, Operation operation, Moment moment) {
            calls.add(new Call(process, key, operation, Result.UNKNOWN, moment, Moment.NEVER));
            return calls.size() - 1;
        }

        /** The operation was answered: a get with a {@link Result.Value}, any other with DONE or REFUSED. */
        public void ok(int id, Result result) {
            ok(id, result, Moment.UNTIMED);
        }

        public void ok(int id, Result result, long timeNanos) {
            Operation operation = calls.get(id).operation();
            boolean fits = operation instanceof Operation.Get
                    ? result instanceof Result.Value
                    : result == Result.DONE
                            || (result == Result.REFUSED && operation instanceof Operation.CompareAndSet);
            if (!fits) {
                throw new IllegalArgumentException(result + " is no answer to " + operation);
            }
            end(id, result, now(timeNanos));
        }

        /** The operation certainly had no effect, and never will. */
        public void fail(int id) {
            fail(id, Moment.UNTIMED);
        }

        public void fail(int id, long timeNanos) {
            end(id, Result.FAILED, now(timeNanos));
        }

        void end(int id, Result result, Moment moment) {
            Call call = calls.get(id);
            if (call.result() != Result.UNKNOWN) {
                throw new IllegalStateException("ended twice: " + call);
            }
            calls.set(id, call.end(result, moment));
        }

        private Moment now(long timeNanos) {
            return new Moment(events++, timeNanos, 0);
        }

        /** Everything recorded so far. Recording may go on. */
        public History history() {
            return history(null);
        }

        History history(@Nullable String initialValue) {
            return new History(initialValue, calls);
        }
    }
}
