package io.quorumlab.internal.report;

import io.quorumlab.internal.published.Part;
import io.quorumlab.internal.stats.Measured;
import io.quorumlab.internal.stats.Results;
import io.quorumlab.internal.stats.Row;
import io.quorumlab.internal.trial.Metrics;
import io.quorumlab.spi.Metric;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The rows of one experiment on one runtime. Only rows of one study are compared, so clocks never mix. */
record Study(String id, String title, Results.Experiment experiment, List<Entrant> entrants) {

    /**
     * A row, and whose it is.
     *
     * @param point as a reader is told it; empty without a sweep
     */
    record Entrant(VariantStyle contender, Row row, String point, Map<String, String> settings) {
        /** The value of a swept key. */
        String setting(String key) {
            return settings.getOrDefault(key, "");
        }
    }

    /** One metric of an entrant. */
    record Reading(Entrant entrant, Measured measured) {
        VariantStyle contender() {
            return entrant.contender();
        }

        String label() {
            return contender().label();
        }
    }

    static List<Study> of(Results results) {
        List<Study> studies = new ArrayList<>();
        for (Results.Experiment experiment : results.experiments()) {
            List<List<Row>> byRuntime = grouped(results.rowsOf(experiment), Row::runtime);
            for (List<Row> rows : byRuntime) {
                studies.add(new Study(
                        "e" + (studies.size() + 1) + "-" + Html.slug(experiment.name()),
                        experiment.title()
                                + (byRuntime.size() > 1 ? " (" + rows.get(0).runtime() + ")" : ""),
                        experiment,
                        entrants(rows, results)));
            }
        }
        return studies;
    }

    private static List<Entrant> entrants(List<Row> rows, Results results) {
        PointNames names = new PointNames(rows);
        return rows.stream()
                .map(row -> new Entrant(VariantStyle.of(row, rows, results), row, names.of(row), names.settings(row)))
                .toList();
    }

    /** Groups in the order in which each first appears. */
    static <T> List<List<T>> grouped(List<T> items, Function<T, Object> key) {
        return List.copyOf(items.stream()
                .collect(Collectors.groupingBy(key, LinkedHashMap::new, Collectors.toList()))
                .values());
    }

    Stream<Row> rows() {
        return entrants.stream().map(Entrant::row);
    }

    boolean isVirtual() {
        return entrants.get(0).row().conditions().virtual();
    }

    String clock() {
        return isVirtual() ? "virtual time" : "wall clock";
    }

    String conditions() {
        return clock() + ", " + runs();
    }

    /** The number of trials, and the runtime. */
    String runs() {
        long least = rows().mapToLong(Row::trials).min().orElse(0);
        long most = rows().mapToLong(Row::trials).max().orElse(0);
        return (least == most ? "" : Words.count(least) + " to ") + Words.count(most, "trial") + " each on "
                + entrants.get(0).row().runtime();
    }

    /** Whether its findings are told beside published figures, and not alone. */
    boolean restatesPublished(Results results) {
        return Part.in(results).stream()
                .flatMap(part -> part.runs().stream())
                .anyMatch(run -> Part.nameOfRun(run.experiment()).equals(experiment.name()));
    }

    boolean isSweep() {
        return entrants.stream().map(Entrant::point).distinct().count() > 1;
    }

    List<String> sweptKeys() {
        return entrants.stream()
                .flatMap(entrant -> entrant.settings().keySet().stream())
                .distinct()
                .toList();
    }

    List<Reading> readings(Metric metric) {
        return entrants.stream()
                .flatMap(entrant ->
                        entrant.row().measured(metric).map(measured -> new Reading(entrant, measured)).stream())
                .toList();
    }

    /** The readings that may be compared with each other: those of one point. */
    List<List<Reading>> byPoint(Metric metric) {
        return grouped(readings(metric), reading -> reading.entrant().point());
    }

    boolean has(Metric metric) {
        return rows().anyMatch(row -> row.measured(metric).isPresent());
    }

    List<Metric> metrics() {
        return Row.metricsOf(rows().toList());
    }

    /** A metric's name, with what a reader must not miss about it. */
    String name(Metric metric) {
        if (metric.equals(Metrics.THROUGHPUT) && isVirtual()) {
            return "simulated throughput";
        }
        return metric.title();
    }

    boolean countsStaleReads(Row row, Metric metric) {
        return row.conditions().localReads()
                && Set.of(Metrics.READ_MS, Metrics.CLIENT_MS, Metrics.THROUGHPUT, Metrics.AVAILABILITY)
                        .contains(metric);
    }

    /** What follows any figure of this metric; often empty. */
    String caveat(Metric metric) {
        List<String> caveats = new ArrayList<>();
        if (rows().anyMatch(row -> countsStaleReads(row, metric))) {
            caveats.add("local reads are possibly stale");
        }
        if (metric.equals(Metrics.THROUGHPUT) && isVirtual()) {
            caveats.add(
                    rows().anyMatch(row -> row.conditions().freeCpu())
                            ? "processing is free, so this is no machine's throughput"
                            : "processing has a modelled cost, so this is no machine's throughput");
        }
        return String.join("; ", caveats);
    }

    /** The line under a chart's title. */
    String subtitle(Metric metric, String panel) {
        return Stream.of(panel, conditions(), caveat(metric))
                .filter(part -> !part.isEmpty())
                .collect(Collectors.joining("; "));
    }

    /** The metrics that the experiment is about, the chief one first. */
    List<Metric> headline() {
        List<Metric> named = experiment.headline().stream()
                .flatMap(key -> metrics().stream().filter(metric -> metric.key().equals(key)))
                .toList();
        if (!named.isEmpty()) {
            return named;
        }
        List<Metric> guessed = guessHeadline().stream().filter(this::has).toList();
        return guessed.isEmpty() ? metrics().stream().limit(1).toList() : guessed;
    }

    private List<Metric> guessHeadline() {
        if (rows().anyMatch(row -> !row.faults().isEmpty())) {
            return List.of(
                    Metrics.SPIKE_RECOVERY_MS,
                    Metrics.RECONFIGURATION_MS,
                    Metrics.TRANSFER_MS,
                    has(Metrics.FAILOVER_MS) ? Metrics.FAILOVER_MS : Metrics.FAILOVER_ANNOUNCED_MS,
                    has(Metrics.GAP_MS) ? Metrics.GAP_MS : Metrics.ELECTION_MS,
                    Metrics.AVAILABILITY,
                    Metrics.STALE_READS);
        }
        if (!has(Metrics.CLIENT_MS)) {
            return List.of(Metrics.ELECTION_MS, Metrics.ELECTION_ROUNDS);
        }
        // Under one fixed rate, throughput only repeats that rate.
        List<Optional<Double>> rates = rows().map(
                        row -> Optional.ofNullable(row.conditions().offeredPerS()))
                .distinct()
                .toList();
        return rates.size() == 1 && rates.get(0).isPresent()
                ? List.of(Metrics.COMMIT_MS, Metrics.READ_MS, Metrics.CLIENT_MS, Metrics.STALE_READS)
                : List.of(
                        Metrics.CLIENT_MS, Metrics.THROUGHPUT, Metrics.COMMIT_MS, Metrics.READ_MS, Metrics.STALE_READS);
    }
}
