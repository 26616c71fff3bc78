package io.quorumlab.vertx;

import io.quorumlab.internal.vertx.net.PemFiles;
import java.nio.file.Path;

/**
 * The PEM files of one end of mutual TLS. Whoever holds a certificate that the authority signed is trusted with the whole
 * cluster, so give each cluster an authority of its own.
 *
 * @param certificate a node's must name the host in its address, and allow use as a server and as a client
 * @param key not encrypted
 */
public record Tls(Path authority, Path certificate, Path key) {
    /** The files {@code ca.pem}, {@code NAME.pem} and {@code NAME.key} of a folder. */
    public static Tls in(Path folder, String name) {
        PemFiles files = PemFiles.in(folder, name);
        return new Tls(files.authority(), files.certificate(), files.key());
    }

    PemFiles files() {
        return new PemFiles(authority, certificate, key);
    }
}
