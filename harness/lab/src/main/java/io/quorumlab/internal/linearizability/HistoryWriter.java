package io.quorumlab.internal.linearizability;

import io.quorumlab.internal.linearizability.HistoryCall.Moment;
import java.io.IOException;
import java.io.Writer;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;

/** Writes a history as Jepsen's events, one map a line. */
final class HistoryWriter {
    static final long FORMAT = 1;

    private final Writer out;
    private final List<HistoryCall> calls;

    // Jepsen's processes have one operation open at a time and ours have many, so each call borrows a free number.
    private final int[] processOfCall;
    private final PriorityQueue<Integer> free = new PriorityQueue<>();

    private HistoryWriter(List<HistoryCall> calls, Writer out) {
        this.out = out;
        this.calls = calls;
        this.processOfCall = new int[calls.size()];
    }

    static void write(History history, Writer out) throws IOException {
        out.write("{:process :quorumlab, :type :info, :f :format, :value " + FORMAT + ", :initial "
                + Edn.print(history.initialValue()) + "}\n");
        new HistoryWriter(history.calls(), out).writeEvents();
    }

    private void writeEvents() throws IOException {
        PriorityQueue<Integer> open = new PriorityQueue<>(Comparator.<Integer>comparingInt(
                        index -> calls.get(index).ended().order())
                .thenComparingInt(index -> index));
        for (int index = 0; index < calls.size(); index++) {
            HistoryCall call = calls.get(index);
            while (!open.isEmpty()
                    && calls.get(open.element()).ended().order()
                            < call.invoked().order()) {
                writeEnd(open.remove());
            }
            processOfCall[index] = free.isEmpty() ? open.size() : free.remove();
            open.add(index);
            writeEvent(index, "invoke", call.invoked(), argument(call.operation()));
        }
        while (!open.isEmpty()) {
            writeEnd(open.remove());
        }
    }

    private void writeEnd(int index) throws IOException {
        HistoryCall call = calls.get(index);
        free.add(processOfCall[index]);
        if (call.result() instanceof OperationResult.Value read) {
            writeEvent(index, "ok", call.ended(), Edn.print(read.value()));
            return;
        }
        String type = call.result() == OperationResult.DONE
                ? "ok"
                : call.result() == OperationResult.UNKNOWN ? "info" : "fail";
        String refusal = call.result() == OperationResult.REFUSED ? ", :refused true" : "";
        writeEvent(index, type, call.ended(), argument(call.operation()) + refusal);
    }

    private void writeEvent(int index, String type, Moment moment, String value) throws IOException {
        HistoryCall call = calls.get(index);
        out.write("{:process " + processOfCall[index] + ", :type :" + type + ", :f :" + function(call.operation())
                + ", :key " + Edn.print(call.key()) + ", :value " + value + ", :client " + call.process()
                + (moment.timeNanos() == Moment.UNTIMED ? "" : ", :time " + moment.timeNanos()) + "}\n");
    }

    private static String function(Operation operation) {
        if (operation instanceof Operation.Put) {
            return "put";
        } else if (operation instanceof Operation.Append) {
            return "append";
        } else if (operation instanceof Operation.CompareAndSet) {
            return "cas";
        }
        return operation instanceof Operation.Get ? "get" : "delete";
    }

    private static String argument(Operation operation) {
        if (operation instanceof Operation.Put put) {
            return Edn.print(put.value());
        } else if (operation instanceof Operation.Append append) {
            return Edn.print(append.suffix());
        } else if (operation instanceof Operation.CompareAndSet swap) {
            return "[" + Edn.print(swap.expected()) + " " + Edn.print(swap.value()) + "]";
        }
        return "nil";
    }
}
