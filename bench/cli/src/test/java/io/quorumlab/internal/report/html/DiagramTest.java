package io.quorumlab.internal.report.html;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.quorumlab.api.Bytes;
import io.quorumlab.internal.check.Violation;
import io.quorumlab.internal.report.html.Diagram.LogEntry;
import io.quorumlab.internal.report.html.Diagram.Standing;
import io.quorumlab.internal.storage.LogOp;
import io.quorumlab.internal.trial.TraceEvent;
import io.quorumlab.spi.Entry;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

class DiagramTest {
    private static final long MS = 1_000_000;

    private static TraceEvent put(long atMs, long index, long stamp) {
        return new TraceEvent.Wrote(atMs * MS, 1, new LogOp.Put(index, Entry.noop(stamp)));
    }

    @Test
    void followsEachEntryThroughSyncsOverwritesTruncationAndACrash() {
        Diagram diagram = DiagramBuilder.of(
                List.of(
                        new TraceEvent.Started(0, 1, 0, List.of()),
                        new TraceEvent.Wrote(MS, 1, new LogOp.SetHardState(Bytes.EMPTY)),
                        put(1, 1, 1),
                        put(2, 2, 1),
                        new TraceEvent.Synced(3 * MS, 1, 2),
                        put(4, 2, 2),
                        put(4, 3, 2),
                        new TraceEvent.Wrote(5 * MS, 1, new LogOp.TruncateFrom(3)),
                        new TraceEvent.Stopped(6 * MS, 1, 4),
                        new TraceEvent.Started(7 * MS, 1, 0, Arrays.asList(Entry.noop(1), null)),
                        put(8, 2, 3),
                        new TraceEvent.Synced(9 * MS, 1, 1)),
                null);

        assertThat(diagram.lanes().get(0).entries())
                .containsExactly(
                        new LogEntry(1, 1, 3.0, 7.0, "1", "noop"),
                        new LogEntry(2, 2, null, 4.0, "1", "noop"),
                        new LogEntry(2, 4, null, 7.0, "2", "noop"),
                        new LogEntry(3, 4, null, 5.0, "2", "noop"),
                        new LogEntry(1, 7, 7.0, null, "1", "noop"),
                        new LogEntry(2, 8, 9.0, null, "3", "noop"));
    }

    @Test
    void keepsLostAndDuplicatedMessages() {
        Diagram diagram = DiagramBuilder.of(
                List.of(
                        new TraceEvent.Sent(0, 0, 1, 2, "Ask", "lost"),
                        new TraceEvent.Sent(MS, 1, 1, 3, "Ask", "twice"),
                        new TraceEvent.Received(2 * MS, 1),
                        new TraceEvent.Received(3 * MS, 1)),
                new Violation("agreement", 4 * MS, ""));

        assertThat(diagram.messages())
                .extracting(Diagram.Message::text, Diagram.Message::receivedMs)
                .containsExactly(tuple("lost", null), tuple("twice", 2.0), tuple("twice", 3.0));
        assertThat(diagram.endMs()).isEqualTo(4.0);
    }

    @Test
    void aWonCampaignCoversEveryRoleOnTheWay() {
        Diagram diagram = DiagramBuilder.of(
                List.of(
                        new TraceEvent.Campaigned(0, 1, 1, "leader silent"),
                        new TraceEvent.Role(0, 1, "asking", 0),
                        new TraceEvent.Role(MS, 1, "standing", 1),
                        new TraceEvent.Led(2 * MS, 1, 1)),
                null);

        assertThat(diagram.lanes().get(0).states()).contains(new Diagram.State(1, Standing.CAMPAIGNING, "standing 1"));
    }

    @Test
    void aNodeLeadsUntilItsRoleChanges() {
        Diagram diagram = DiagramBuilder.of(
                List.of(
                        new TraceEvent.Led(MS, 1, 1),
                        new TraceEvent.Role(MS, 1, "primary", 1),
                        new TraceEvent.Role(2 * MS, 1, "backup", 2)),
                null);

        assertThat(diagram.lanes().get(0).states())
                .endsWith(
                        new Diagram.State(1, Standing.LEADING, "primary 1"),
                        new Diagram.State(2, Standing.FOLLOWING, "backup 2"));
    }
}
