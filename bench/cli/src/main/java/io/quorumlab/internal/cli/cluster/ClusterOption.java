package io.quorumlab.internal.cli.cluster;

import io.quorumlab.api.Nodes;
import io.quorumlab.internal.cli.support.Plugins;
import io.quorumlab.internal.config.Catalog;
import io.quorumlab.internal.config.NodeNames;
import io.quorumlab.internal.config.Place;
import io.quorumlab.internal.config.Scalar;
import io.quorumlab.vertx.ClusterFile;
import java.nio.file.Files;
import java.nio.file.Path;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** The {@code --cluster} option, as a mixin. */
public final class ClusterOption {
    public static final String FILE_NAME = "cluster.yaml";

    @Option(
            names = {"-c", "--cluster"},
            paramLabel = "FILE",
            scope = ScopeType.INHERIT,
            defaultValue = "${env:QUORUMLAB_CLUSTER:-" + FILE_NAME + "}",
            description = "The cluster file, or a folder with a " + FILE_NAME + ". Default: QUORUMLAB_CLUSTER from the"
                    + " environment, or else " + FILE_NAME + ".")
    private Path path = Path.of(FILE_NAME);

    /** The id in {@code n2} or {@code 2}, which must be in the {@link Nodes} set {@code known}. */
    public static int node(String name, String option, long known) {
        return new NodeNames(known).node(new Scalar(name.matches("\\d+") ? "n" + name : name, Place.of(option)));
    }

    public ClusterFile read(Plugins plugins) {
        Path file = Files.isDirectory(path) ? path.resolve(FILE_NAME) : path;
        if (Files.notExists(file)) {
            throw Place.of(file).mistake("no such file", "Name the cluster file with --cluster.");
        }
        Catalog catalog = plugins.catalog();
        return ClusterFile.read(file, catalog.protocols(), catalog.applications());
    }
}
