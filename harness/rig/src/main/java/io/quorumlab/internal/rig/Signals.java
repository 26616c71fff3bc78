package io.quorumlab.internal.rig;

import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Signals this JVM's children, in order and without the delay of a fork, through one shell. A frozen node can't notice
 * that this JVM has died, so the shell kills those when its input ends.
 */
final class Signals implements Closeable {
    private static final String SCRIPT = """
            trap '' HUP INT QUIT TERM
            while read -r signal pid others; do
                kill -s "$signal" "$pid"
                frozen=$others
            done
            [ -z "$frozen" ] || kill -s KILL $frozen
            """;

    private final Process shell;
    private final Writer lines;
    private final Set<Process> frozen = new LinkedHashSet<>();

    enum Signal {
        STOP,
        CONT,
        KILL
    }

    Signals() throws IOException {
        shell = new ProcessBuilder("sh", "-c", "frozen=\n" + SCRIPT, "quorumlab-signals")
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .redirectError(ProcessBuilder.Redirect.DISCARD)
                .start();
        lines = shell.outputWriter(StandardCharsets.US_ASCII);
    }

    /** Nothing is sent to a child that has ended, as its id may be another process's by now. */
    synchronized void send(Signal signal, Process child) {
        if (!child.isAlive()) {
            return;
        }
        if (signal == Signal.STOP) {
            frozen.add(child);
        } else {
            frozen.remove(child);
        }
        String stillFrozen = frozen.stream()
                .filter(Process::isAlive)
                .map(each -> " " + each.pid())
                .collect(Collectors.joining());
        try {
            lines.write(signal + " " + child.pid() + stillFrozen + "\n");
            lines.flush();
        } catch (IOException e) {
            throw new UncheckedIOException(new IOException("the shell that signals the nodes has ended", e));
        }
    }

    @Override
    public synchronized void close() throws IOException {
        lines.close();
        shell.onExit().join();
    }
}
