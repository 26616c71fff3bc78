package io.quorumlab.internal.sim;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;

class EventQueueTest {
    private record Event(long nanos, int order) {}

    /** A negative step runs an action, and any other schedules one that far ahead. */
    @Property(seed = "1", tries = 200)
    void actionsRunByTimeAndThenInTheOrderAdded(
            @ForAll @Size(max = 400) List<@IntRange(min = -3, max = 9) Integer> steps) {
        EventQueue queue = new EventQueue();
        List<Event> added = new ArrayList<>();
        List<Event> ran = new ArrayList<>();
        for (int step : steps) {
            if (step >= 0) {
                int order = added.size();
                added.add(new Event(queue.now() + step, order));
                queue.after(step, () -> ran.add(new Event(queue.now(), order)));
            } else if (queue.size() > 0) {
                queue.runNext();
            }
        }
        while (queue.size() > 0) {
            queue.runNext();
        }

        added.sort(Comparator.comparingLong(Event::nanos));
        assertThat(ran).isEqualTo(added);
    }
}
