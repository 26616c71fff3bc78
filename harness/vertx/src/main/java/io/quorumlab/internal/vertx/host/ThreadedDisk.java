package io.quorumlab.internal.vertx.host;

import io.quorumlab.internal.host.Disk;
import io.quorumlab.internal.host.Folder;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;

/** Runs each lane's jobs on a thread of its own. The threads are never interrupted, which would close their files. */
final class ThreadedDisk implements Disk {
    private final Folder folder;
    private final Consumer<Runnable> inputs;
    private final Consumer<Throwable> onFailure;
    private final ExecutorService log;
    private final ExecutorService snapshot;
    private volatile boolean stopped;

    /** Both {@code inputs} and {@code onFailure} are called on a lane's thread. */
    ThreadedDisk(String name, Folder folder, Consumer<Runnable> inputs, Consumer<Throwable> onFailure) {
        this.folder = folder;
        this.inputs = inputs;
        this.onFailure = onFailure;
        this.log = thread(name + "-log");
        this.snapshot = thread(name + "-snapshot");
    }

    @Override
    public Folder folder() {
        return folder;
    }

    @Override
    public <T> void submit(Lane lane, Job<T> job, Consumer<T> done) {
        (lane == Lane.LOG ? log : snapshot).execute(() -> {
            if (!stopped) {
                run(job, done);
            }
        });
    }

    /** Drops the jobs that have not begun. The result completes once the others have ended. */
    CompletableFuture<Void> close() {
        stopped = true;
        CompletableFuture<Void> idle = CompletableFuture.allOf(
                CompletableFuture.runAsync(() -> {}, log), CompletableFuture.runAsync(() -> {}, snapshot));
        log.shutdown();
        snapshot.shutdown();
        return idle;
    }

    private <T> void run(Job<T> job, Consumer<T> done) {
        try {
            T result = job.run(folder);
            inputs.accept(() -> done.accept(result));
        } catch (IOException | RuntimeException | Error e) {
            stopped = true;
            onFailure.accept(e);
        }
    }

    private static ExecutorService thread(String name) {
        return Executors.newSingleThreadExecutor(task -> new Thread(task, name));
    }
}
