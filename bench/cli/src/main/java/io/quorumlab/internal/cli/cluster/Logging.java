package io.quorumlab.internal.cli.cluster;

import org.slf4j.event.Level;
import picocli.CommandLine.Option;

/** The {@code --log-level} option, as a mixin. */
final class Logging {
    @Option(names = "--log-level", paramLabel = "LEVEL", description = "error, warn, info or debug. Default: info.")
    private Level level = Level.INFO;

    /** Takes effect on the loggers that are made afterwards. */
    void apply() {
        System.setProperty("org.slf4j.simpleLogger.log.io.quorumlab", level.name());
    }
}
