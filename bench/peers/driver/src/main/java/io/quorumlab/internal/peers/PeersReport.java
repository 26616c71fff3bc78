package io.quorumlab.internal.peers;

import java.util.Comparator;
import java.util.DoubleSummaryStatistics;
import java.util.Formatter;
import java.util.List;
import java.util.Locale;

/** A run as Markdown. */
final class PeersReport {
    private final Latencies samples;
    private final List<Figure> medians;
    private final Formatter out = new Formatter(Locale.ROOT);

    private PeersReport(Latencies samples) {
        this.samples = samples;
        this.medians = samples.medians();
    }

    static String of(Latencies samples, List<String> failures) {
        PeersReport report = new PeersReport(samples);
        report.introduction();
        report.writes();
        report.ratios();
        report.failovers();
        failures.forEach(failure -> report.out.format("%nNot measured: %s%n", failure));
        return report.out.toString();
    }

    private void introduction() {
        Floors floors = samples.medianFloors();
        out.format(
                "# Side by side%n%n%s. Three nodes on loopback, %d-byte values, every write synced.%n",
                samples.machine(), ResultTable.VALUE_BYTES);
        out.format(
                "Medians of %d interleaved repeats. One sync takes %.3f ms, and one round trip %.3f ms.%n",
                samples.plan().repeats(), floors.syncMillis(), floors.roundTripMillis());
        out.format("Each system is warmed up for %d s.%n", samples.plan().warmUpMillis() / 1000);
        if (samples.plan().warmUpMillis() < Plan.full().warmUpMillis()) {
            out.format("That can leave SOFAJRaft at half its speed, which flatters ours: quote only a full run.%n");
        }
    }

    private void writes() {
        out.format(
                "%n| System | Path | Outstanding | Writes/s | Lowest to highest | p50 ms | p99 ms |%n|---|---|--:|--:|--:|--:|--:|%n");
        for (Figure figure : medians) {
            DoubleSummaryStatistics rates = samples.repeatsOf(figure).stream()
                    .mapToDouble(Figure::opsPerSecond)
                    .summaryStatistics();
            out.format(
                    "| %s | %s | %d | %,.0f | %,.0f to %,.0f | %.3f | %.3f |%n",
                    figure.system(),
                    figure.path(),
                    figure.outstanding(),
                    figure.opsPerSecond(),
                    rates.getMin(),
                    rates.getMax(),
                    figure.p50Millis(),
                    figure.p99Millis());
        }
    }

    private void ratios() {
        out.format(
                "%n| Ours | Path | Outstanding | Against | Writes/s ratio | p50 ratio | p99 ratio |%n|---|---|--:|---|--:|--:|--:|%n");
        for (Figure ours : medians.stream().filter(this::isOurs).toList()) {
            // A lone embedded write is held against every peer, and the rest against those on the same path.
            boolean isLone = ours.outstanding() == 1 && ours.path() == Contestant.Route.EMBEDDED;
            medians.stream()
                    .filter(peer -> !isOurs(peer)
                            && peer.outstanding() == ours.outstanding()
                            && (isLone || peer.path() == ours.path()))
                    .max(Comparator.comparingDouble(
                            peer -> ours.outstanding() == 1 ? -peer.p50Millis() : peer.opsPerSecond()))
                    .ifPresent(best -> out.format(
                            "| %s | %s | %d | %s, the fastest peer | %.2f | %.2f | %.2f |%n",
                            ours.system(),
                            ours.path(),
                            ours.outstanding(),
                            best.system(),
                            ours.opsPerSecond() / best.opsPerSecond(),
                            ours.p50Millis() / best.p50Millis(),
                            ours.p99Millis() / best.p99Millis()));
            if (isLone) {
                out.format(
                        "| %s | %s | 1 | one sync and one round trip | | %.2f | |%n",
                        ours.system(),
                        ours.path(),
                        ours.p50Millis() / samples.medianFloors().sum());
            }
        }
    }

    private void failovers() {
        out.format(
                "%nFrom freezing an idle leader until another leads, with a shortest timeout of %d ms:%n",
                Peer.TIMEOUT_MILLIS);
        out.format("%n| System | Samples | Median ms | Lowest to highest |%n|---|--:|--:|--:|%n");
        for (String system :
                samples.failovers().stream().map(Failover::system).distinct().toList()) {
            List<Failover> own = samples.failovers().stream()
                    .filter(each -> each.system().equals(system))
                    .toList();
            DoubleSummaryStatistics times =
                    own.stream().mapToDouble(Failover::millis).summaryStatistics();
            out.format(
                    "| %s | %d | %,.0f | %,.0f to %,.0f |%n",
                    system, own.size(), Figure.median(own, Failover::millis), times.getMin(), times.getMax());
        }
    }

    private boolean isOurs(Figure figure) {
        return samples.plan().contestants().stream()
                .anyMatch(each -> each.isOurs() && each.system().equals(figure.system()));
    }
}
