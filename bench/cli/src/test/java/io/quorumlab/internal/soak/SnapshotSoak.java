package io.quorumlab.internal.soak;

import io.quorumlab.internal.vertx.FreePorts;
import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/**
 * A benchmark of snapshots, on three JVMs on loopback: two members take all the writes, and the third then starts and
 * catches up. The arguments are the protocol and {@code many} (ten million small writes) or {@code large} (200 MiB).
 */
public final class SnapshotSoak implements AutoCloseable {
    private static final int STRETCHES = 20;
    private static final long PATIENCE_NANOS = Duration.ofMinutes(2).toNanos();

    private record Shape(int writes, int keys, int valueBytes, String heap) {}

    private record Child(Process process, Writer in, BufferedReader out) {
        long ask(String question) throws IOException {
            in.write(question + "\n");
            in.flush();
            return Long.parseLong(out.readLine());
        }
    }

    private final String protocol;
    private final Shape shape;
    private final Path folder = Files.createTempDirectory("quorumlab-soak");
    private final List<String> ports = List.of(freePort(), freePort(), freePort());
    private final List<Child> children = new ArrayList<>();

    private SnapshotSoak(String protocol, Shape shape) throws IOException {
        this.protocol = protocol;
        this.shape = shape;
    }

    public static void main(String[] args) throws IOException, InterruptedException {
        Shape shape = switch (args[1]) {
            case "many" -> new Shape(10_000_000, 1000, 128, "256m");
            case "large" -> new Shape(3200, 3200, 64 << 10, "1g");
            default -> throw new IllegalArgumentException("the second argument is many or large");
        };
        try (SnapshotSoak soak = new SnapshotSoak(args[0], shape)) {
            soak.run();
        }
    }

    private void run() throws IOException, InterruptedException {
        Child first = start(1);
        start(2);
        write(first, 1);
        Child leader = children.get((int) first.ask("leader") - 1);
        long began = System.nanoTime();
        List<Long> mebibytes = new ArrayList<>();
        for (int stretch = 0; stretch < STRETCHES; stretch++) {
            write(leader, shape.writes() / STRETCHES);
            mebibytes.add(folderBytes(1) >> 20);
        }
        System.out.printf(
                "%s: %,d writes in %.1f s; n1's folder along the way, in MiB: %s%n",
                protocol, shape.writes(), secondsSince(began), mebibytes);

        long epoch = leader.ask("epoch");
        long missed = leader.ask("applied");
        Child late = start(3);
        late.ask("applied");
        began = System.nanoTime();
        // Writes go on throughout, so an election would have to show.
        while (late.ask("applied") < missed) {
            write(leader, 1);
            pause(began);
        }
        double seconds = secondsSince(began);
        while (late.ask("applied") < leader.ask("applied")) {
            pause(began);
        }
        if (late.ask("digest " + shape.keys()) != leader.ask("digest " + shape.keys())) {
            throw new IllegalStateException("n3 has another state than the leader");
        }
        System.out.printf(
                "%s: n3 caught up in %.1f s with the same state; epoch %d before and %d after%n",
                protocol, seconds, epoch, leader.ask("epoch"));
    }

    private void write(Child child, int count) throws IOException {
        long acknowledged = child.ask("write " + count + " " + shape.keys() + " " + shape.valueBytes());
        if (acknowledged != count) {
            throw new IllegalStateException("only " + acknowledged + " of " + count + " writes were acknowledged");
        }
    }

    private Child start(int node) throws IOException {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx" + shape.heap(),
                "-XX:+ExitOnOutOfMemoryError",
                "-cp",
                System.getProperty("java.class.path"),
                SoakNode.class.getName(),
                protocol,
                Integer.toString(node),
                folder.resolve("n" + node).toString()));
        command.addAll(ports);
        Process process = new ProcessBuilder(command)
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        children.add(new Child(process, process.outputWriter(), process.inputReader()));
        return children.get(node - 1);
    }

    private long folderBytes(int node) throws IOException {
        try (Stream<Path> files = Files.list(folder.resolve("n" + node))) {
            return files.map(Path::toFile).mapToLong(File::length).sum();
        }
    }

    private static void pause(long began) throws InterruptedException {
        if (System.nanoTime() - began > PATIENCE_NANOS) {
            throw new IllegalStateException("n3 has not caught up");
        }
        Thread.sleep(50);
    }

    private static double secondsSince(long began) {
        return (System.nanoTime() - began) / 1e9;
    }

    private static String freePort() {
        return Integer.toString(FreePorts.next());
    }

    @Override
    public void close() throws IOException {
        children.forEach(child -> child.process().destroyForcibly().onExit().join());
        try (Stream<Path> files = Files.walk(folder)) {
            for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                Files.delete(file);
            }
        }
    }
}
