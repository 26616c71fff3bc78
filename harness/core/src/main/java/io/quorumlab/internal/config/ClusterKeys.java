package io.quorumlab.internal.config;

import io.quorumlab.internal.kv.KvApplication;
import java.util.ArrayList;
import java.util.List;

/** The keys of a cluster file. Its sections hold the {@link NodeKeys}. */
public final class ClusterKeys {
    private static final List<Key> DECLARED = new ArrayList<>();
    private static final String SHARED = "As in an experiment.";

    public static final Key VERSION = key("format", "", "The version of the file's format, which is 1.");
    public static final Key CLUSTER = key("cluster", "", "A name that keeps different clusters apart.");
    public static final Key PROTOCOL = key("protocol", "", "The protocol that every node runs.");
    public static final Key APPLICATION = key("application", KvApplication.NAME, "The state machine.");
    public static final Key FOUNDERS = key("founders", "", "The first voters. This list never changes.");
    public static final Key NODES = key("nodes", "", "For each node, its address or the keys of a node.");
    public static final Key TLS = key("tls", "", "A folder of certificates, for mutual TLS on every connection.");
    public static final Key PLAINTEXT = key("allow-plaintext", "false", "Allows any address without TLS.");
    public static final Key LEADER = key("leader", "", "The founder that campaigns first.");
    public static final Key TIMING = key("timing", "", SHARED);
    public static final Key WINDOW = key("window", "", SHARED);
    public static final Key LEASE = key("lease", "", SHARED);
    public static final Key OPTIONS = key("options", "", SHARED);
    public static final Key BATCH = key("batch", "", SHARED);
    public static final Key SNAPSHOT = key("snapshot", "", SHARED);
    public static final Key LIMITS = key("limits", "", SHARED);
    public static final List<Key> ALL = List.copyOf(DECLARED);

    public static final Key DIAL = Key.of("address", "", "The one port for peers and clients.");
    public static final Key LISTEN = Key.of("listen", "", "What the node binds, if that is not its address.");
    public static final Key HTTP = Key.of("http", "", "Where it serves /health and /metrics.");
    public static final Key ETCD = Key.of("etcd", "", "Where it serves etcd's API.");
    public static final Key DATA = Key.of("data", "", "Its data folder, which by default has the node's name.");
    public static final List<Key> OF_NODE = List.of(DIAL, LISTEN, HTTP, ETCD, DATA);

    private ClusterKeys() {}

    private static Key key(String name, String usual, String meaning) {
        Key key = Key.of(name, usual, meaning);
        DECLARED.add(key);
        return key;
    }
}
