package io.quorumlab.internal.cli.support;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** While it is open, Ctrl-C asks a command to stop, and the process ends once the command has, with its exit code. */
public final class Interruption implements AutoCloseable {
    private static final long PATIENCE_SECONDS = 20;

    private final CountDownLatch closed = new CountDownLatch(1);
    private final Thread hook;
    private volatile int exitCode = Exit.INCOMPLETE;

    public Interruption(Runnable stop) {
        hook = new Thread(() -> stopAndExit(stop), "interruption");
        Runtime.getRuntime().addShutdownHook(hook);
    }

    /** Returns {@code code}, and ends the process with it if that has been interrupted. */
    public int exitWith(int code) {
        exitCode = code;
        return code;
    }

    @Override
    public void close() {
        closed.countDown();
        try {
            Runtime.getRuntime().removeShutdownHook(hook);
        } catch (IllegalStateException shuttingDown) {
            // The hook is running, and ends the process.
        }
    }

    private void stopAndExit(Runnable stop) {
        stop.run();
        try {
            closed.await(PATIENCE_SECONDS, TimeUnit.SECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        Runtime.getRuntime().halt(exitCode);
    }
}
