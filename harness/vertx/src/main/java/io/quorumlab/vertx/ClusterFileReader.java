package io.quorumlab.vertx;

import io.netty.util.NetUtil;
import io.quorumlab.api.Membership;
import io.quorumlab.api.Nodes;
import io.quorumlab.internal.config.Catalog;
import io.quorumlab.internal.config.Documents;
import io.quorumlab.internal.config.Mapping;
import io.quorumlab.internal.config.NodeFormat;
import io.quorumlab.internal.config.Scalar;
import io.quorumlab.internal.config.Units;
import io.quorumlab.internal.config.Value;
import io.quorumlab.internal.kv.KvApplication;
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

    private static final long ANY_NODE = Nodes.upTo(Nodes.MAX_ID);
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
        document.only(
                "format",
                "cluster",
                "protocol",
                "application",
                "founders",
                "nodes",
                "tls",
                "allow-plaintext",
                "leader",
                "timing",
                "window",
                "lease",
                "options",
                "batch",
                "snapshot",
                "limits");
        Protocol<?> protocol = catalog.protocol(document.require("protocol"));
        Value application = document.find("application").orElse(new Scalar(KvApplication.NAME, document.place()));
        Path tls = document.find("tls").map(ClusterFileReader::tlsFolder).orElse(null);
        boolean allowPlaintext = document.get("allow-plaintext", Units::flag, false);
        List<ClusterFile.Node> nodes =
                new ClusterFileReader(tls != null || allowPlaintext).nodes(document.require("nodes"));
        long founders = NodeFormat.nodes(founders(document), ANY_NODE);
        ClusterFile file = new ClusterFile(
                name(document.require("cluster")),
                protocol,
                catalog.application(application),
                founders,
                nodes,
                tls,
                allowPlaintext,
                new Settings(
                        NodeFormat.timing(document.section("timing")),
                        NodeFormat.window(document.section("window")),
                        NodeFormat.lease(document.section("lease")),
                        document.get("leader", value -> NodeFormat.node(value, founders), Nodes.NONE),
                        NodeFormat.options(document.section("options"), protocol, catalog)),
                NodeFormat.batching(document.section("batch")),
                NodeFormat.snapshots(document.section("snapshot")),
                NodeFormat.limits(document.section("limits")));
        checkFit(file, document);
        return file;
    }

    private static void checkFormat(Mapping document) {
        Value format = document.find("format")
                .orElseThrow(() -> document.mistake(
                        "'format' is missing", "A cluster file begins with 'format: " + FORMAT + "'."));
        if (Units.whole(format) != FORMAT) {
            throw format.mistake(
                    "this version reads only format " + FORMAT, "Use the version that the file was made for.");
        }
    }

    private static Value founders(Mapping document) {
        return document.find("founders")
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
        checkPayload(document.section("limits"), "command-size");
        checkPayload(document.section("batch"), "bytes");
        checkPayload(document.section("window"), "message-bytes");
        checkPayload(document.section("snapshot"), "chunk");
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
            int id = NodeFormat.node(field.key(), ANY_NODE);
            if (nodes.put(id, node(id, field.value())) != null) {
                throw field.key().mistake(Nodes.name(id) + " is given twice", "Remove the duplicate.");
            }
        }
        return List.copyOf(nodes.values());
    }

    private ClusterFile.Node node(int id, Value value) {
        Mapping given = value instanceof Mapping keys
                ? keys.only("address", "listen", "http", "etcd", "data")
                : Mapping.EMPTY.with("address", value);
        SocketAddress address = reachable(given.require("address"));
        return new ClusterFile.Node(
                id,
                address,
                given.get("listen", this::protectedAddress, address),
                given.find("http").map(this::protectedAddress).orElse(null),
                given.find("etcd").map(this::protectedAddress).orElse(null),
                given.get("data", Units::path, value.place().folder().resolve(Nodes.name(id))));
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
