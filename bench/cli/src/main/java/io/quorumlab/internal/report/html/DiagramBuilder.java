package io.quorumlab.internal.report.html;

import io.quorumlab.api.Nodes;
import io.quorumlab.internal.check.Violation;
import io.quorumlab.internal.report.Words;
import io.quorumlab.internal.report.html.Diagram.Note;
import io.quorumlab.internal.report.html.Diagram.Standing;
import io.quorumlab.internal.report.html.Diagram.Topic;
import io.quorumlab.internal.trial.TraceEvent;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Turns a trace into a {@link Diagram}. */
final class DiagramBuilder {
    /** A message's text may spell out a whole batch. */
    private static final int MAX_TEXT = 160;

    private static final double MARK_QUIET_MS = 100;

    private final Map<String, Double> lastMarkMs = new HashMap<>();
    private final SortedMap<Integer, LaneBuilder> lanes = new TreeMap<>();
    private final Map<String, Integer> kinds = new LinkedHashMap<>();
    private final List<Diagram.Message> messages = new ArrayList<>();
    private final List<Note> notes = new ArrayList<>();
    private final Map<Integer, List<Double>> arrivals = new HashMap<>();

    private DiagramBuilder() {}

    static Diagram of(List<TraceEvent> trace, @Nullable Violation violation) {
        DiagramBuilder builder = new DiagramBuilder();
        for (TraceEvent event : trace) {
            if (event instanceof TraceEvent.Received received) {
                builder.arrivals
                        .computeIfAbsent(received.id(), unused -> new ArrayList<>(1))
                        .add(ms(received.atNanos()));
            }
        }
        trace.forEach(builder::add);
        double startMs = trace.isEmpty() ? 0 : ms(trace.get(0).atNanos());
        double endMs = trace.isEmpty() ? 0 : ms(trace.get(trace.size() - 1).atNanos());
        Double violationMs = null;
        if (violation != null) {
            violationMs = ms(violation.atNanos());
            startMs = Math.min(startMs, violationMs);
            endMs = Math.max(endMs, violationMs);
            builder.notes.add(new Note(violationMs, Topic.VIOLATION, Nodes.NONE, "violation of " + violation.rule()));
            builder.notes.sort(Comparator.comparingDouble(Note::atMs));
        }
        return new Diagram(
                startMs,
                endMs,
                builder.lanes.values().stream().map(LaneBuilder::build).toList(),
                List.copyOf(builder.kinds.keySet()),
                builder.messages,
                builder.notes,
                violationMs);
    }

    private void add(TraceEvent event) {
        double atMs = ms(event.atNanos());
        if (event instanceof TraceEvent.Sent sent) {
            addMessage(atMs, sent);
        } else if (event instanceof TraceEvent.Wrote wrote) {
            lane(wrote.node()).wrote(atMs, wrote.op());
        } else if (event instanceof TraceEvent.Synced synced) {
            lane(synced.node()).synced(atMs, synced.writes());
        } else if (event instanceof TraceEvent.Committed committed) {
            lane(committed.node()).committed(atMs, committed.through());
        } else if (event instanceof TraceEvent.Role role) {
            lane(role.node()).role(atMs, role);
        } else if (event instanceof TraceEvent.Started started) {
            lane(started.node()).started(atMs, started);
            notes.add(new Note(atMs, Topic.PROCESS, started.node(), "starts"));
        } else if (event instanceof TraceEvent.Stopped stopped) {
            lane(stopped.node()).stopped(atMs);
            String text = "stops with " + Words.count(stopped.unsyncedWrites(), "unsynced write");
            notes.add(new Note(atMs, Topic.PROCESS, stopped.node(), text));
        } else if (event instanceof TraceEvent.Campaigned campaigned) {
            lane(campaigned.node()).became(atMs, Standing.CAMPAIGNING);
            String text = "campaigns in round " + campaigned.round() + ": " + campaigned.reason();
            notes.add(new Note(atMs, Topic.CAMPAIGN, campaigned.node(), text));
        } else if (event instanceof TraceEvent.Led led) {
            lane(led.node()).became(atMs, Standing.LEADING);
            notes.add(new Note(atMs, Topic.LEADER, led.node(), "leads epoch " + LaneBuilder.stamp(led.epoch())));
        } else if (event instanceof TraceEvent.Marked marked) {
            addMark(atMs, marked);
        } else if (event instanceof TraceEvent.Struck struck) {
            notes.add(new Note(atMs, Topic.FAULT, Nodes.NONE, struck.what()));
        }
    }

    /** Some marks are reached for every command, and would bury all other notes. */
    private void addMark(double atMs, TraceEvent.Marked marked) {
        Double previous = lastMarkMs.put(marked.node() + " " + marked.name(), atMs);
        if (previous == null || atMs - previous > MARK_QUIET_MS) {
            notes.add(new Note(atMs, Topic.MARK, marked.node(), marked.name()));
        }
    }

    /** A duplicated message is drawn for each arrival. */
    private void addMessage(double atMs, TraceEvent.Sent sent) {
        lane(sent.from());
        lane(sent.to());
        int kind = kinds.computeIfAbsent(sent.kind(), unused -> kinds.size());
        String text = sent.text().length() > MAX_TEXT ? sent.text().substring(0, MAX_TEXT) + "..." : sent.text();
        List<Double> times = arrivals.get(sent.id());
        if (times == null) {
            messages.add(new Diagram.Message(atMs, null, sent.from(), sent.to(), kind, text));
        } else {
            times.forEach(time -> messages.add(new Diagram.Message(atMs, time, sent.from(), sent.to(), kind, text)));
        }
    }

    private LaneBuilder lane(int node) {
        return lanes.computeIfAbsent(node, LaneBuilder::new);
    }

    private static double ms(long nanos) {
        return nanos / 1e6;
    }
}
