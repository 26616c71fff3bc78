package io.quorumlab.internal.report.html;

import com.fasterxml.jackson.annotation.JsonFormat;
import io.quorumlab.api.Nodes;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What {@code trace.js} draws. Times are in milliseconds on the trial's clock, and a null time is never. The long lists
 * are written as arrays, in the order of their components.
 *
 * @param kinds the names of the kinds of message
 */
record Diagram(
        double startMs,
        double endMs,
        List<Lane> lanes,
        List<String> kinds,
        List<Message> messages,
        List<Note> notes,
        @Nullable Double violationMs) {

    /** One node. */
    record Lane(int node, List<State> states, List<Step> commits, List<Step> bases, List<LogEntry> entries) {}

    /** Its kind is a position in {@link Diagram#kinds}. */
    @JsonFormat(shape = JsonFormat.Shape.ARRAY)
    record Message(double sentMs, @Nullable Double receivedMs, int from, int to, int kind, String text) {}

    /** What a node is, until its next state. */
    @JsonFormat(shape = JsonFormat.Shape.ARRAY)
    record State(double atMs, Standing standing, String label) {}

    /** Protocols name their roles freely, so colours follow what all of them report. */
    enum Standing {
        DOWN,
        FOLLOWING,
        CAMPAIGNING,
        LEADING
    }

    /** An index, until the next step. */
    @JsonFormat(shape = JsonFormat.Shape.ARRAY)
    record Step(double atMs, long index) {}

    /**
     * One entry in one node's log, with when it was written, synced and removed.
     *
     * @param value the same for entries that are the same decision
     */
    @JsonFormat(shape = JsonFormat.Shape.ARRAY)
    record LogEntry(
            long index,
            double writtenMs,
            @Nullable Double syncedMs,
            @Nullable Double goneMs,
            String stamp,
            String value) {}

    /** @param node {@link Nodes#NONE} for the whole cluster */
    @JsonFormat(shape = JsonFormat.Shape.ARRAY)
    record Note(double atMs, Topic topic, int node, String text) {}

    enum Topic {
        FAULT,
        LEADER,
        CAMPAIGN,
        PROCESS,
        MARK,
        VIOLATION
    }
}
