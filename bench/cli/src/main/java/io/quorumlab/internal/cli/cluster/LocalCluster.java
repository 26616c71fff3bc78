package io.quorumlab.internal.cli.cluster;

import io.quorumlab.api.Nodes;
import io.quorumlab.internal.config.Place;
import io.quorumlab.internal.vertx.FreePorts;
import io.quorumlab.vertx.ClusterFile;
import io.vertx.core.net.SocketAddress;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.stream.Stream;

/** The cluster file of a cluster on loopback, and its ports. */
public final class LocalCluster implements AutoCloseable {
    public static final int ANY_PORTS = 0;

    private static final String HOST = "127.0.0.1";

    /** Held until all are chosen, so that none is chosen twice. */
    private final List<ServerSocket> reserved = new ArrayList<>();

    private LocalCluster() {}

    /** Writes a file with a name of its own, so that two local clusters never take each other's nodes. */
    public static void write(
            Path path, String protocol, int nodes, int firstPort, int firstHttpPort, OptionalInt firstEtcdPort)
            throws IOException {
        StringBuilder text = new StringBuilder("""
                format: 1
                cluster: local-%s
                protocol: %s
                founders: %s  # the first voters; this list never changes
                nodes:
                """.formatted(
                HexFormat.of().toHexDigits(new SecureRandom().nextInt()), protocol, Nodes.names(Nodes.upTo(nodes))));
        try (LocalCluster ports = new LocalCluster()) {
            for (int id = 1; id <= nodes; id++) {
                text.append("  %s: {address: %s, http: %s%s}\n"
                        .formatted(
                                Nodes.name(id),
                                ports.choose(firstPort, id, "--port"),
                                ports.choose(firstHttpPort, id, "--http-port"),
                                firstEtcdPort.isEmpty()
                                        ? ""
                                        : ", etcd: " + ports.choose(firstEtcdPort.getAsInt(), id, "--etcd-port")));
            }
        }
        if (firstEtcdPort.isPresent()) {
            text.append("application: etcd\n");
        }
        Files.createDirectories(path.toAbsolutePath().getParent());
        Files.writeString(path, text, StandardOpenOption.CREATE_NEW, StandardOpenOption.SYNC);
    }

    /** A first start that failed halfway would leave some nodes with data, and the others looking wiped. */
    static void checkPortsAreFree(ClusterFile file, Path path) throws IOException {
        try (LocalCluster ports = new LocalCluster()) {
            for (ClusterFile.Node node : file.nodes()) {
                Stream.of(node.listen(), node.http(), node.etcd())
                        .filter(Objects::nonNull)
                        .forEach(address -> ports.reserve(address, Place.of(path)));
            }
        }
    }

    @Override
    public void close() throws IOException {
        for (ServerSocket socket : reserved) {
            socket.close();
        }
    }

    private String choose(int firstPort, int id, String option) {
        int port = firstPort == ANY_PORTS ? FreePorts.next() : firstPort + id - 1;
        return HOST + ":" + reserve(SocketAddress.inetSocketAddress(port, HOST), Place.of(option));
    }

    private int reserve(SocketAddress address, Place blamed) {
        try {
            ServerSocket socket = new ServerSocket(address.port(), 1, InetAddress.getByName(address.host()));
            reserved.add(socket);
            return socket.getLocalPort();
        } catch (IOException e) {
            throw blamed.mistake("can't listen on " + address + ": " + e.getMessage(), "Choose another port.");
        }
    }
}
