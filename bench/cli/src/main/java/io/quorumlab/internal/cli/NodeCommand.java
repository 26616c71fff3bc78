package io.quorumlab.internal.cli;

import io.quorumlab.vertx.ClusterFile;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** Runs one member of a real cluster. */
@Command(
        name = "node",
        description = {
            "Run one node of a cluster file, until Ctrl-C.",
            "Prints a line once the node listens. Its log goes to standard error."
        })
final class NodeCommand implements Callable<Integer> {
    @Mixin
    private ClusterOption cluster = new ClusterOption();

    @Option(names = "--id", required = true, paramLabel = "NODE", description = "Which node this is, such as n1.")
    private String name = "";

    @Option(
            names = "--first-boot",
            description = "This id has never run in this cluster. Needed for a folder without data, and refused for one"
                    + " with data. A node that has lost its data must return under a new id.")
    private boolean firstBoot;

    @Option(names = "--data", paramLabel = "DIR", description = "The data folder. Default: as the cluster file says.")
    private @Nullable Path data;

    @Mixin
    private Logging logging = new Logging();

    @Mixin
    private Plugins plugins = new Plugins();

    @Spec
    private CommandSpec command = CommandSpec.create();

    @Override
    public Integer call() throws IOException, ExecutionException {
        logging.apply();
        ClusterFile file = cluster.read(plugins);
        int id = ClusterOption.node(name, "--id", file.ids());
        Path folder = data != null ? data : file.node(id).data();
        return Foreground.run(nodes -> {
            RunningNode node = nodes.add(RunningNode.start(file, id, folder, firstBoot, 1));
            command.commandLine().getOut().println(node.describe());
        });
    }
}
