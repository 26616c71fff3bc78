package io.quorumlab.internal.cli;

import io.quorumlab.internal.experiment.BuiltIns;
import io.quorumlab.internal.experiment.Experiment;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** Runs the built-in comparison. */
@Command(
        name = "compare",
        description = "Compare every protocol found: failover, cold start, commit latency and a partition,"
                + " simulated, and commit latency on real sockets and disks.")
final class CompareCommand implements Callable<Integer> {
    @Mixin
    private RunOptions launch = new RunOptions();

    @Spec
    private CommandSpec command = CommandSpec.create();

    @Override
    public Integer call() throws IOException {
        List<Experiment> experiments = launch.read(BuiltIns.COMPARISON, BuiltIns::source);
        return launch.run(experiments, "compare", launch.command("compare"), command.commandLine());
    }
}
