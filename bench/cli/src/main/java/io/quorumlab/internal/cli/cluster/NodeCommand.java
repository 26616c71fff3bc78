package io.quorumlab.internal.cli.cluster;

import io.quorumlab.internal.cli.support.Plugins;
import io.quorumlab.internal.cli.support.Subcommand;
import io.quorumlab.vertx.ClusterFile;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.ExecutionException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Runs one member of a real cluster. */
@Command(
        name = "node",
        description = {
            "Run one node of a cluster file, until Ctrl-C.",
            "Prints a line once the node listens. Its log goes to standard error."
        })
public final class NodeCommand extends Subcommand {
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

    @Override
    public Integer call() throws IOException, ExecutionException {
        logging.apply();
        ClusterFile file = cluster.read(plugins);
        int id = ClusterOption.node(name, "--id", file.ids());
        Path folder = data != null ? data : file.node(id).data();
        return Foreground.run(nodes -> {
            RunningNode node = nodes.add(RunningNode.start(file, id, folder, firstBoot, 1));
            out().println(node.describe());
        });
    }
}
