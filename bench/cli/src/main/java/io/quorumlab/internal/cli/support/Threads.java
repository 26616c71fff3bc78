package io.quorumlab.internal.cli.support;

import io.quorumlab.internal.config.Units;
import picocli.CommandLine.Option;

/** The {@code --threads} option, as a mixin. */
public final class Threads {
    private static final int MAX = 1024;

    @Option(names = "--threads", paramLabel = "N", description = "Simulated trials at a time. Default: one a core.")
    private int count = Math.min(MAX, Runtime.getRuntime().availableProcessors());

    public int count() {
        return Units.count(Subcommand.flag("--threads", Integer.toString(count)), 1, MAX);
    }
}
