package io.quorumlab.internal.cli.support;

import java.io.IOException;
import java.io.InputStream;
import java.util.Objects;
import java.util.Properties;
import picocli.CommandLine.IVersionProvider;

/** What this was built from. */
public final class Version implements IVersionProvider {
    @Override
    public String[] getVersion() throws IOException {
        return new String[] {"Quorumlab " + text()};
    }

    /** As {@code 0.1.0 (commit 1a2b3c4d5e6f)}. */
    public static String text() throws IOException {
        Properties git = new Properties();
        // A build outside a Git checkout leaves this file out.
        try (InputStream in = Version.class.getResourceAsStream("/META-INF/quorumlab-git.properties")) {
            if (in != null) {
                git.load(in);
            }
        }
        return Objects.requireNonNullElse(Version.class.getPackage().getImplementationVersion(), "unreleased")
                + " (commit " + git.getProperty("git.commit.id.abbrev", "unknown")
                + (Boolean.parseBoolean(git.getProperty("git.dirty")) ? ", with changes)" : ")");
    }
}
