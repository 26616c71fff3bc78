package io.quorumlab.internal.cli;

import io.quorumlab.internal.experiment.Experiment;
import io.quorumlab.internal.experiment.ExperimentSource;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** Runs one experiment. */
@Command(name = "run", description = "Run an experiment file, or a built-in experiment by name.")
final class RunCommand implements Callable<Integer> {
    @Parameters(paramLabel = "FILE", description = "YAML or JSON, or a name that 'experiments' lists.")
    private Path file = Path.of("");

    @Mixin
    private RunOptions launch = new RunOptions();

    @Spec
    private CommandSpec command = CommandSpec.create();

    @Override
    public Integer call() throws IOException {
        Experiment experiment = launch.read(List.of(file.toString()), path -> ExperimentSource.find(Path.of(path)))
                .get(0);
        return launch.run(
                List.of(experiment), experiment.fileName(), experiment.summary().command(), command.commandLine());
    }
}
