package io.quorumlab.internal.cli.cluster;

import io.quorumlab.internal.cli.support.Exit;
import io.quorumlab.internal.cli.support.Interruption;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;

/** Runs nodes until Ctrl-C, a termination signal or an interrupt, or until one of them stops by itself. */
final class Foreground {
    private final List<RunningNode> nodes = new ArrayList<>();
    private final CompletableFuture<Integer> exit = new CompletableFuture<>();

    /** Starts the nodes, and hands each to {@link Foreground#add}. */
    @FunctionalInterface
    interface Start {
        void into(Foreground foreground) throws IOException;
    }

    private Foreground() {}

    /** Returns the exit code, once every node has let go of its port and folder. */
    static int run(Start start) throws IOException, ExecutionException {
        Foreground foreground = new Foreground();
        try (Interruption interruption = new Interruption(() -> foreground.exit.complete(Exit.FINE))) {
            try {
                start.into(foreground);
                return interruption.exitWith(foreground.exit.get());
            } catch (InterruptedException stop) {
                return interruption.exitWith(Exit.FINE);
            } finally {
                foreground.stopAll();
            }
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The action can't fail.
    RunningNode add(RunningNode node) {
        nodes.add(node);
        node.stopped().whenComplete((done, failure) -> exit.complete(Exit.INCOMPLETE));
        return node;
    }

    /** Stops all nodes at once. Otherwise those still running would start elections. */
    private void stopAll() {
        CompletableFuture.allOf(nodes.stream()
                        .map(node -> CompletableFuture.runAsync(node::close, task -> new Thread(task).start()))
                        .toArray(CompletableFuture<?>[]::new))
                .join();
    }
}
