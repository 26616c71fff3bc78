package io.quorumlab.internal.experiment;

import io.quorumlab.internal.stats.Results;
import java.util.List;

/**
 * An experiment that has been checked in full, and is ready to run.
 *
 * @param summary what the results say of it
 * @param notes what is allowed but may not be what its author meant
 */
public record Experiment(Results.Experiment summary, List<Cell> cells, List<String> notes) {
    public long trials() {
        return cells.stream().mapToLong(Cell::trials).sum();
    }

    public static List<String> names(List<Experiment> experiments) {
        return experiments.stream()
                .map(experiment -> experiment.summary().name())
                .toList();
    }

    public static List<Cell> cells(List<Experiment> experiments) {
        return experiments.stream().flatMap(each -> each.cells().stream()).toList();
    }

    /** Its name, fit for a file or folder. */
    public String fileName() {
        return Workspace.fileName(summary.name());
    }
}
