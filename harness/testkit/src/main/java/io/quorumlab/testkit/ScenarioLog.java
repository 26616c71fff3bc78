package io.quorumlab.testkit;

import io.quorumlab.api.Scheduler;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Locale;

/** What has happened in a scenario, for the message of a failure. */
final class ScenarioLog {
    private static final int KEPT_LINES = 120;

    private final Scheduler clock;
    private final ArrayDeque<Line> lines = new ArrayDeque<>();

    ScenarioLog(Scheduler clock) {
        this.clock = clock;
    }

    /** The parts are joined by spaces, and only if they are ever shown. */
    void note(Object... parts) {
        if (lines.size() == KEPT_LINES) {
            lines.remove();
        }
        lines.add(new Line(clock.now(), List.of(parts)));
    }

    @Override
    public String toString() {
        StringBuilder text = new StringBuilder();
        for (Line line : lines) {
            text.append(String.format(Locale.ROOT, "%9.1f ms ", line.atNanos() / 1e6));
            line.parts().forEach(part -> text.append(' ').append(part));
            text.append('\n');
        }
        return text.toString();
    }

    private record Line(long atNanos, List<Object> parts) {}
}
