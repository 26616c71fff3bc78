package io.quorumlab.internal.grid;

import io.quorumlab.internal.worker.Grid;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Decides which worker gets which job, on one thread. A worker has a few slots, and a reply frees one for the next job,
 * so each takes work at its own speed. A job is at all times either waiting or the subject of one live attempt; whatever
 * comes of any other attempt is ignored. So no job is lost, and none is answered twice.
 */
final class Dispatcher {
    /** More than one, so that a thread has its next job at hand while a reply travels. */
    static final int SLOTS_PER_THREAD = 4;

    private final Consumer<Attempt> send;
    private final Consumer<String> notes;
    /** Oldest first, since results are taken in order and all wait for a job that has to run again. */
    private final Queue<Job> waiting = new PriorityQueue<>(Comparator.comparingLong(Job::number));

    private final Map<WorkerInfo, Set<Attempt>> live = new HashMap<>();
    private final Queue<WorkerInfo> freeSlots = new ArrayDeque<>();
    private final Set<WorkerInfo> reportedLost = new HashSet<>();
    private long jobs;
    private @Nullable UncheckedIOException end;

    private record Job(long number, String text, CompletableFuture<Grid.Answer> answer) {}

    /** A job that was sent to a worker. */
    static final class Attempt {
        private final WorkerInfo peer;
        private final Job job;

        private Attempt(WorkerInfo peer, Job job) {
            this.peer = peer;
            this.job = job;
        }

        WorkerInfo peer() {
            return peer;
        }

        String job() {
            return job.text();
        }
    }

    /** @param send leads to {@link #onReply}, {@link #onFailure} or neither, but only after it has returned */
    Dispatcher(Consumer<Attempt> send, Consumer<String> notes) {
        this.send = send;
        this.notes = notes;
    }

    void submit(String job, CompletableFuture<Grid.Answer> answer) {
        waiting.add(new Job(jobs++, job, answer));
        dispatch();
    }

    /** These are the workers now. One that failed and is still among them gets another chance. */
    void onMembers(List<WorkerInfo> present) {
        Set<WorkerInfo> gone = new HashSet<>(live.keySet());
        present.forEach(gone::remove);
        gone.forEach(this::drop);
        List<WorkerInfo> fresh =
                present.stream().filter(peer -> !live.containsKey(peer)).toList();
        fresh.forEach(peer -> live.put(peer, new HashSet<>()));
        // Slots alternate between workers, so that even a few jobs are spread over all of them.
        int most = fresh.stream().mapToInt(WorkerInfo::threads).max().orElse(0) * SLOTS_PER_THREAD;
        for (int slot = 0; slot < most; slot++) {
            for (WorkerInfo peer : fresh) {
                if (slot < peer.threads() * SLOTS_PER_THREAD) {
                    freeSlots.add(peer);
                }
            }
        }
        dispatch();
    }

    void onReply(Attempt attempt, String reply) {
        Set<Attempt> open = live.get(attempt.peer);
        if (open != null && open.remove(attempt)) {
            freeSlots.add(attempt.peer);
            dispatch();
            attempt.job.answer().complete(new Grid.Answer(attempt.peer.endpoint(), reply));
        }
    }

    /** The worker gets nothing more until the next update of the membership: it is probably dead, and would fail each job at once. */
    void onFailure(Attempt attempt) {
        if (live.getOrDefault(attempt.peer, Set.of()).contains(attempt)) {
            drop(attempt.peer);
            dispatch();
        }
    }

    /** Fails every job, present and future. */
    void abandon(String reason) {
        if (end == null) {
            end = new UncheckedIOException(new IOException(reason));
        }
        live.values().forEach(open -> open.forEach(attempt -> waiting.add(attempt.job)));
        live.clear();
        dispatch();
    }

    private void drop(WorkerInfo peer) {
        live.getOrDefault(peer, Set.of()).forEach(attempt -> waiting.add(attempt.job));
        live.remove(peer);
        freeSlots.removeIf(peer::equals);
        if (reportedLost.add(peer)) {
            notes.accept("lost the worker " + peer.endpoint() + "; the trials that it had will run again");
        }
    }

    private void dispatch() {
        while (end != null && !waiting.isEmpty()) {
            waiting.remove().answer().completeExceptionally(end);
        }
        while (!waiting.isEmpty() && !freeSlots.isEmpty()) {
            Attempt attempt = new Attempt(freeSlots.remove(), waiting.remove());
            live.computeIfAbsent(attempt.peer, peer -> new HashSet<>()).add(attempt);
            send.accept(attempt);
        }
    }
}
