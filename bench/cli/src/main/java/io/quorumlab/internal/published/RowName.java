package io.quorumlab.internal.published;

import io.quorumlab.internal.stats.Results;
import io.quorumlab.internal.stats.Row;
import io.quorumlab.internal.stats.RowKey;
import java.util.Objects;
import java.util.Optional;

/**
 * Names one row of an experiment.
 *
 * @param variant empty for the protocol's defaults
 * @param at one of its swept values; empty without a sweep
 */
public record RowName(String protocol, String variant, String at) {
    Optional<Row> find(String experiment, Results results) {
        return Part.rows(experiment, results).stream()
                .filter(row -> row.protocol().equals(protocol)
                        && Objects.toString(row.variant(), "").equals(variant)
                        && (at.isEmpty()
                                || row.point().values().stream()
                                        .map(RowKey::text)
                                        .anyMatch(at::equals)))
                .findFirst();
    }
}
