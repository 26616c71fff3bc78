package io.quorumlab.internal.cli.experiment;

import io.quorumlab.internal.experiment.Experiment;
import io.quorumlab.internal.experiment.ExperimentSource;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** Runs one experiment. */
@Command(name = "run", description = "Run an experiment file, or a built-in experiment by name.")
public final class RunCommand extends ExperimentCommand {
    @Parameters(paramLabel = "FILE", description = "YAML or JSON, or a name that 'experiments' lists.")
    private Path file = Path.of("");

    @Override
    public Integer call() throws IOException {
        Request request = new Request(file.toString(), ExperimentSource.find(file), List.of());
        Experiment experiment = read(List.of(request)).get(0);
        return run(
                List.of(experiment), experiment.fileName(), experiment.summary().command());
    }
}
