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
    private record Timed(long nanos, int order) {}

    /** A negative step runs an action, and any other schedules one that far ahead. */
    @Property(seed = "1", tries = 200)
    void actionsRunByTimeAndThenInTheOrderAdded(
            @ForAll @Size(max = 400) List<@IntRange(min = -3, max = 9) Integer> steps) {
        EventQueue queue = new EventQueue();
        List<Timed> added = new ArrayList<>();
        List<Timed> ran = new ArrayList<>();
        for (int step : steps) {
            if (step >= 0) {
                int order = added.size();
                added.add(new Timed(queue.now() + step, order));
                queue.after(step, () -> ran.add(new Timed(queue.now(), order)));
            } else if (queue.size() > 0) {
                queue.runNext();
            }
        }
        while (queue.size() > 0) {
            queue.runNext();
        }

        added.sort(Comparator.comparingLong(Timed::nanos));
        assertThat(ran).isEqualTo(added);
    }

    @Property(seed = "1", tries = 200)
    void anyPendingEventCanBeRunOrCancelledAndTheRestKeepTheirOrder(
            @ForAll @Size(min = 2, max = 200) List<@IntRange(max = 9) Integer> times,
            @ForAll @IntRange(max = 200) int choice) {
        EventQueue queue = new EventQueue();
        List<Long> ran = new ArrayList<>();
        for (int time : times) {
            long sequence = queue.size();
            queue.at(time, () -> ran.add(sequence));
        }
        List<EventQueue.Pending> expected =
                new ArrayList<>(queue.pending().sorted().toList());
        assertThat(expected).hasSameSizeAs(times);

        queue.cancel(expected.remove(choice % expected.size()).event());
        expected.add(0, expected.remove(choice % expected.size()));
        queue.run(expected.get(0).event());
        assertThat(queue.now()).isEqualTo(expected.get(0).nanos());
        while (queue.size() > 0) {
            queue.runNext();
        }

        assertThat(ran)
                .isEqualTo(expected.stream().map(EventQueue.Pending::sequence).toList());
    }
}
