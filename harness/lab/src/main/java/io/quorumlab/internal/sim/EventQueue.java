package io.quorumlab.internal.sim;

import io.quorumlab.api.Scheduler;
import java.util.Arrays;
import java.util.NoSuchElementException;

/** Virtual time: a heap of actions, ordered by time and then by when they were added. */
public final class EventQueue implements Scheduler {

    // The heap holds only numbers: moving a reference would cost a barrier and a type check at every level.
    private long[] times = new long[0];
    private long[] sequences = new long[0];

    /** Where each one's action is. Past the heap's end are the places that are free. */
    private int[] places = new int[0];

    private Runnable[] actions = new Runnable[0];
    private int size;
    private long now;
    private long added;

    @Override
    public long now() {
        return now;
    }

    @Override
    public void at(long nanos, Runnable action) {
        if (size == times.length) {
            grow();
        }
        int place = places[size];
        actions[place] = action;
        long time = Math.max(nanos, now);
        int hole = size++;
        while (hole > 0 && times[(hole - 1) / 2] > time) {
            hole = move((hole - 1) / 2, hole);
        }
        times[hole] = time;
        sequences[hole] = added++;
        places[hole] = place;
    }

    public int size() {
        return size;
    }

    /** {@link Long#MAX_VALUE} if there is none. */
    public long nextNanos() {
        return size == 0 ? Long.MAX_VALUE : times[0];
    }

    /** Moves time on to the next action, and runs it. */
    public void runNext() {
        if (size == 0) {
            throw new NoSuchElementException("no action is scheduled");
        }
        now = times[0];
        int place = places[0];
        int last = --size;
        int hole = 0;
        for (int child = 1; child < size; child = 2 * hole + 1) {
            // The last action still sits just past the heap, so a right child can always be read.
            child += isBefore(child + 1, child) ? 1 : 0;
            if (!isBefore(child, last)) {
                break;
            }
            hole = move(child, hole);
        }
        move(last, hole);
        places[last] = place;
        Runnable next = actions[place];
        actions[place] = () -> {};
        next.run();
    }

    private void grow() {
        int capacity = 2 * size + 64;
        times = Arrays.copyOf(times, capacity);
        sequences = Arrays.copyOf(sequences, capacity);
        actions = Arrays.copyOf(actions, capacity);
        places = Arrays.copyOf(places, capacity);
        for (int place = size; place < capacity; place++) {
            places[place] = place;
        }
    }

    private boolean isBefore(int a, int b) {
        return times[a] != times[b] ? times[a] < times[b] : sequences[a] < sequences[b];
    }

    /** Returns the place that is now free. */
    private int move(int from, int to) {
        times[to] = times[from];
        sequences[to] = sequences[from];
        places[to] = places[from];
        return from;
    }
}
