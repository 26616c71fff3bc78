package io.quorumlab.internal.cli;

import io.quorumlab.internal.cli.cluster.ClusterOption;
import io.quorumlab.internal.cli.cluster.LocalCluster;
import io.quorumlab.vertx.ClusterFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.OptionalInt;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/**
 * Measures what three JVMs with default settings and small heaps sustain, sends ten times that, and measures again.
 * Arguments: the protocol, the size of a value in bytes, the seconds of overload, and a new folder.
 */
final class OverloadSoak {
    private static final Duration MEASURE = Duration.ofSeconds(4);
    private static final Duration PATIENCE = Duration.ofMinutes(5);

    private OverloadSoak() {}

    public static void main(String[] args) throws Exception {
        int valueBytes = Integer.parseInt(args[1]);
        Path path = Path.of(args[3], ClusterOption.FILE_NAME);
        LocalCluster.write(path, args[0], 3, LocalCluster.ANY_PORTS, LocalCluster.ANY_PORTS, OptionalInt.empty());
        ClusterFile file = ClusterFile.read(path);
        List<Daemon> nodes = new ArrayList<>();
        Thread main = Thread.currentThread();
        CompletableFuture.delayedExecutor(PATIENCE.toSeconds(), TimeUnit.SECONDS)
                .execute(main::interrupt);
        try {
            for (ClusterFile.Node node : file.nodes()) {
                ProcessBuilder command = Invocation.process("node", "-c", path, "--id", node.id(), "--first-boot");
                command.command().remove("-XX:TieredStopAtLevel=1");
                command.command().addAll(1, List.of("-Xmx256m", "-XX:+ExitOnOutOfMemoryError"));
                nodes.add(Daemon.of(command));
            }
            for (Daemon node : nodes) {
                node.await(Daemon.NODE_READY);
            }
            overload(file, valueBytes, Integer.parseInt(args[2]));
        } finally {
            nodes.stream().filter(node -> !node.isRunning()).forEach(node -> System.out.println(node.output()));
            nodes.forEach(Daemon::close);
        }
    }

    private static void overload(ClusterFile file, int valueBytes, int seconds) throws Exception {
        int outstanding = Math.min(8192, (8 << 20) / valueBytes);
        try (Flood flood = new Flood(file, valueBytes)) {
            flood.keepOutstanding(outstanding, MEASURE);
            double before = flood.keepOutstanding(outstanding, MEASURE).doneRate();
            double elections = elections(file);
            Flood.Tally during = flood.offer((int) (10 * before * seconds), 10 * before);
            double after = flood.keepOutstanding(outstanding, MEASURE).doneRate();
            System.out.printf(
                    Locale.ROOT,
                    "%s, %d bytes: sustains %.0f/s; sent %.1f times that (%.1f GiB), %.0f%% busy, done at %.2f times;"
                            + " drained in %.2f s; then %.2f times; %.0f elections; peak resident %d MiB%n",
                    file.protocol().name(),
                    valueBytes,
                    before,
                    during.sentRate() / before,
                    (double) during.sent() * valueBytes / (1 << 30),
                    100.0 * during.busy() / during.sent(),
                    during.doneRate() / before,
                    during.seconds() - during.sendingSeconds(),
                    after / before,
                    elections(file) - elections,
                    peakResidentMebibytes());
        }
    }

    private static double elections(ClusterFile file) throws IOException {
        double total = 0;
        for (ClusterFile.Node node : file.nodes()) {
            total += Page.of(node, "/metrics").sum("quorumlab_elections_total");
        }
        return total;
    }

    /** Of the largest node, as Linux reports it. */
    private static long peakResidentMebibytes() throws IOException {
        long peak = 0;
        for (ProcessHandle node : ProcessHandle.current().children().toList()) {
            for (String line : Files.readAllLines(Path.of("/proc/" + node.pid() + "/status"))) {
                peak = line.startsWith("VmHWM") ? Math.max(peak, Long.parseLong(line.replaceAll("\\D", ""))) : peak;
            }
        }
        return peak >> 10;
    }
}
