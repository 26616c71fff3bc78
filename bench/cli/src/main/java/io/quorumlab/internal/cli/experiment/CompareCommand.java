package io.quorumlab.internal.cli.experiment;

import io.quorumlab.internal.experiment.BuiltIns;
import io.quorumlab.internal.experiment.Experiment;
import java.io.IOException;
import java.util.List;
import picocli.CommandLine.Command;

/** Runs the built-in comparison. */
@Command(
        name = "compare",
        description = "Compare every protocol found: failover, cold start, commit latency and a partition,"
                + " simulated, and commit latency on real sockets and disks.")
public final class CompareCommand extends ExperimentCommand {

    @Override
    public Integer call() throws IOException {
        List<Experiment> experiments = read(BuiltIns.COMPARISON.stream()
                .map(name -> new Request(name, BuiltIns.source(name), List.of()))
                .toList());
        return run(experiments, "compare", command("compare"));
    }
}
