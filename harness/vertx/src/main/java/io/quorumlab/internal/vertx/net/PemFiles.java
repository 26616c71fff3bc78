package io.quorumlab.internal.vertx.net;

import java.nio.file.Path;

/** The files of one end of mutual TLS. */
public record PemFiles(Path authority, Path certificate, Path key) {
    public static PemFiles in(Path folder, String name) {
        return new PemFiles(folder.resolve("ca.pem"), folder.resolve(name + ".pem"), folder.resolve(name + ".key"));
    }
}
