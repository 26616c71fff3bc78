package io.quorumlab.vertx;

import io.netty.util.NetUtil;
import io.quorumlab.api.Batching;
import io.quorumlab.api.Limits;
import io.quorumlab.api.Membership;
import io.quorumlab.api.Nodes;
import io.quorumlab.api.SnapshotPolicy;
import io.quorumlab.internal.config.Catalog;
import io.quorumlab.internal.config.ClusterKeys;
import io.quorumlab.internal.config.Documents;
import io.quorumlab.internal.config.Key;
import io.quorumlab.internal.config.Keys;
import io.quorumlab.internal.config.Mapping;
import io.quorumlab.internal.config.NodeKeys;
import io.quorumlab.internal.config.NodeNames;
import io.quorumlab.internal.config.Scalar;
import io.quorumlab.internal.config.Units;
import io.quorumlab.internal.config.Value;
import io.quorumlab.internal.vertx.net.AddressBook;
import io.quorumlab.internal.vertx.net.Arguments;
import io.quorumlab.internal.vertx.net.Connection;
import io.quorumlab.spi.Protocol;
import io.quorumlab.spi.Settings;
import io.vertx.core.net.SocketAddress;
import java.net.InetAddress;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Turns a document into a {@link ClusterFile}, and blames each mistake on its line. It looks up no host name. */
final class ClusterFileReader {
    private static final int FORMAT = 1;

    /** The application whose nodes may have an {@link ClusterFile.Node#etcd} address. */
    private static final String ETCD_APPLICATION = "etcd";

    private static final NodeNames ANY_NODE = new NodeNames(Nodes.upTo(Nodes.MAX_ID));
    private static final Pattern ADDRESS =
            Pattern.compile("(?:(?:(?<name>[\\w.-]{1,253})|\\[(?<ipv6>[\\p{XDigit}:.]{2,45})]):)?(?<port>\\d{1,9})");

    /** The largest command, batch, message or chunk: two of them and their envelope must fit into a frame. */
    private static final int MAX_PAYLOAD_BYTES = Connection.MAX_FRAME_BYTES / 4;

    private final boolean mayLeaveLoopback;
    private final Map<SocketAddress, Value> taken = new HashMap<>();

    private ClusterFileReader(boolean mayLeaveLoopback) {
        this.mayLeaveLoopback = mayLeaveLoopback;
    }

    /** Reads a file that may name the protocols and applications of {@code catalog}. */
    static ClusterFile read(Path path, Catalog catalog) {
        Mapping document = Documents.read(path);
        checkFormat(document);
        document.only(Key.names(ClusterKeys.ALL));
        Protocol<?> protocol = catalog.protocol(ClusterKeys.PROTOCOL.in(document));
        Path tls =
                ClusterKeys.TLS.find(document).map(ClusterFileReader::tlsFolder).orElse(null);
        boolean allowPlaintext = Units.flag(ClusterKeys.PLAINTEXT.in(document));
        List<ClusterFile.Node> nodes =
                new ClusterFileReader(tls != null || allowPlaintext).nodes(ClusterKeys.NODES.in(document));
        long founders = ANY_NODE.nodes(founders(document));
        ClusterFile file = new ClusterFile(
                name(ClusterKeys.CLUSTER.in(document)),
                protocol,
                catalog.application(ClusterKeys.APPLICATION.in(document)),
                founders,
                nodes,
                tls,
                allowPlaintext,
                new Settings(
                        Keys.read(ClusterKeys.TIMING.section(document), Settings.Timing.DEFAULT, NodeKeys::timing),
                        Keys.read(ClusterKeys.WINDOW.section(document), Settings.Window.DEFAULT, NodeKeys::window),
                        Keys.read(ClusterKeys.LEASE.section(document), Settings.Lease.OFF, NodeKeys::lease),
                        ClusterKeys.LEADER
                                .find(document)
                                .map(new NodeNames(founders)::node)
                                .orElse(Nodes.NONE),
                        NodeKeys.options(ClusterKeys.OPTIONS.section(document), protocol, catalog)),
                Keys.read(ClusterKeys.BATCH.section(document), Batching.DEFAULT, NodeKeys::batching),
                Keys.read(ClusterKeys.SNAPSHOT.section(document), SnapshotPolicy.DEFAULT, NodeKeys::snapshots),
                Keys.read(ClusterKeys.LIMITS.section(document), Limits.DEFAULT, NodeKeys::limits));
        checkFit(file, document);
        return file;
    }

    private static void checkFormat(Mapping document) {
        Value format = ClusterKeys.VERSION
                .find(document)
                .orElseThrow(() -> document.mistake(
                        "'format' is missing", "A cluster file begins with 'format: " + FORMAT + "'."));
        if (Units.whole(format) != FORMAT) {
            throw format.mistake(
                    "this version reads only format " + FORMAT, "Use the version that the file was made for.");
        }
    }

    private static Value founders(Mapping document) {
        return ClusterKeys.FOUNDERS
                .find(document)
                .orElseThrow(() -> document.mistake(
                        "'founders' is missing",
                        "List the first voters, as in 'founders: [n1, n2, n3]', and never change the list."));
    }

    private static String name(Value value) {
        try {
            return Arguments.checkName(value.text());
        } catch (IllegalArgumentException e) {
            throw value.mistake(String.valueOf(e.getMessage()), "Shorten it.");
        }
    }

    private static void checkFit(ClusterFile file, Mapping document) {
        try {
            file.protocol().validate(file.settings(), Membership.ofVoters(file.founders()));
        } catch (IllegalArgumentException e) {
            throw document.placeOf("options", "founders")
                    .mistake(
                            file.protocol().name() + " refuses these settings: " + e.getMessage(),
                            "Change its options or the founders.");
        }
        if (!file.application().name().equals(ETCD_APPLICATION)
                && file.nodes().stream().anyMatch(node -> node.etcd() != null)) {
            throw document.placeOf("application", "nodes")
                    .mistake(
                            "a node has an 'etcd' address, but the application is '"
                                    + file.application().name() + "'",
                            "For a new cluster, write 'application: etcd'. One that has data must keep its application.");
        }
        checkPayload(ClusterKeys.LIMITS.section(document), "command-size");
        checkPayload(ClusterKeys.BATCH.section(document), "bytes");
        checkPayload(ClusterKeys.WINDOW.section(document), "message-bytes");
        checkPayload(ClusterKeys.SNAPSHOT.section(document), "chunk");
    }

    private static void checkPayload(Mapping section, String key) {
        section.find(key).ifPresent(size -> Units.bytes(size, 1, MAX_PAYLOAD_BYTES));
    }

    private List<ClusterFile.Node> nodes(Value section) {
        if (!(section instanceof Mapping listed) || listed.fields().isEmpty()) {
            throw section.mistake(
                    "expected nodes and their addresses", "Give each a line, as in 'n1: 127.0.0.1:7001'.");
        }
        Map<Integer, ClusterFile.Node> nodes = new TreeMap<>();
        for (Mapping.Field field : listed.fields()) {
            int id = ANY_NODE.node(field.key());
            if (nodes.put(id, node(id, field.value())) != null) {
                throw field.key().mistake(Nodes.name(id) + " is given twice", "Remove the duplicate.");
            }
        }
        return List.copyOf(nodes.values());
    }

    private ClusterFile.Node node(int id, Value value) {
        Mapping given = value instanceof Mapping keys
                ? keys.only(Key.names(ClusterKeys.OF_NODE))
                : Mapping.EMPTY.with(ClusterKeys.DIAL.name(), value);
        SocketAddress address = reachable(ClusterKeys.DIAL.in(given));
        return new ClusterFile.Node(
                id,
                address,
                ClusterKeys.LISTEN.find(given).map(this::protectedAddress).orElse(address),
                ClusterKeys.HTTP.find(given).map(this::protectedAddress).orElse(null),
                ClusterKeys.ETCD.find(given).map(this::protectedAddress).orElse(null),
                ClusterKeys.DATA
                        .find(given)
                        .map(Units::path)
                        .orElse(value.place().folder().resolve(Nodes.name(id))));
    }

    private SocketAddress reachable(Value value) {
        SocketAddress address = protectedAddress(value);
        if (isWildcard(address)) {
            throw value.mistake(
                    "nobody can dial " + address.host(),
                    "Give the host's own address, and put this one under 'listen'.");
        }
        Value first = taken.put(address, value);
        if (first != null) {
            throw value.mistake(
                    value.text() + " is also given on line " + first.place().line(), "Give each its own port.");
        }
        return address;
    }

    private SocketAddress protectedAddress(Value value) {
        SocketAddress address = address(value);
        if (!mayLeaveLoopback && !AddressBook.isLoopback(address)) {
            throw value.mistake(
                    address.host() + " is not a loopback address, and nothing protects the connections",
                    "Set 'tls' to a folder of certificates, or on a network that you trust, 'allow-plaintext: true'.");
        }
        return address;
    }

    private static SocketAddress address(Value value) {
        Matcher parts = ADDRESS.matcher(value.text());
        if (!parts.matches()) {
            throw value.mistake(
                    "'" + value.text() + "' is not a host and a port",
                    "Write it as in db1.example.com:7001, 127.0.0.1:7001 or \"[::1]:7001\".");
        }
        int port = Units.count(new Scalar(parts.group("port"), value.place()), 1, 0xffff);
        String host = parts.group("name") != null ? parts.group("name") : parts.group("ipv6");
        return SocketAddress.inetSocketAddress(
                port, host == null ? AddressBook.LOOPBACK : host.toLowerCase(Locale.ROOT));
    }

    private static boolean isWildcard(SocketAddress address) {
        InetAddress literal = NetUtil.createInetAddressFromIpAddressString(address.host());
        return literal != null && literal.isAnyLocalAddress();
    }

    private static Path tlsFolder(Value value) {
        if (value instanceof Mapping || value.text().matches("(?i)true|false|yes|no|on|off|none")) {
            throw value.mistake(
                    "expected the path of a folder",
                    "Name one that holds ca.pem, n1.pem, n1.key and so on, or leave the key out.");
        }
        return Units.path(value);
    }
}
