package io.quorumlab.internal.peers.zookeeper;

import io.quorumlab.internal.peers.Layout;
import io.quorumlab.internal.peers.Peer;
import io.quorumlab.internal.peers.ResultTable;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Properties;
import java.util.stream.IntStream;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.Op;
import org.apache.zookeeper.ZooDefs;
import org.apache.zookeeper.ZooKeeper;
import org.apache.zookeeper.server.admin.AdminServer;
import org.apache.zookeeper.server.quorum.QuorumPeer;
import org.apache.zookeeper.server.quorum.QuorumPeerConfig;
import org.apache.zookeeper.server.quorum.QuorumPeerMain;

/** ZooKeeper, with a znode for each key, written asynchronously through the leader. */
public final class ZooKeeperPeer implements Peer {
    private static final int CLIENT_PORT = 0;
    private static final int SESSION_MILLIS = 30_000;

    /** A leader pings twice in a tick. */
    private static final int TICK_MILLIS = 2 * HEARTBEAT_MILLIS;

    @Override
    public Member start(int node, Layout layout) throws IOException, QuorumPeerConfig.ConfigException {
        System.setProperty("zookeeper.admin.enableServer", "false");
        System.setProperty("zookeeper.commitProcessor.maxCommitBatchSize", "256");
        Path folder = Files.createDirectories(layout.folder(node));
        Files.writeString(folder.resolve("myid"), Integer.toString(node));
        Properties properties = new Properties();
        properties.setProperty("dataDir", folder.toString());
        properties.setProperty("tickTime", Integer.toString(TICK_MILLIS));
        properties.setProperty("syncLimit", Integer.toString(TIMEOUT_MILLIS / TICK_MILLIS));
        properties.setProperty("initLimit", "50");
        properties.setProperty("maxSessionTimeout", Integer.toString(SESSION_MILLIS));
        properties.setProperty("clientPortAddress", Layout.HOST);
        properties.setProperty("clientPort", Integer.toString(layout.port(node, CLIENT_PORT)));
        Layout.NODES.forEach(
                each -> properties.setProperty("server." + each, layout.address(each, 1) + ":" + layout.port(each, 2)));
        QuorumPeerConfig config = new QuorumPeerConfig();
        config.parseProperties(properties);
        Server server = new Server(layout.address(node, CLIENT_PORT));
        new Thread(() -> server.run(config)).start();
        return server;
    }

    private static final class Server extends QuorumPeerMain implements Member {
        private final String address;

        Server(String address) {
            this.address = address;
        }

        void run(QuorumPeerConfig config) {
            try {
                runFromConfig(config);
            } catch (IOException | AdminServer.AdminServerException e) {
                throw new IllegalStateException(e);
            }
        }

        @Override
        public boolean isLeader() {
            QuorumPeer peer = quorumPeer;
            return peer != null
                    && peer.getPeerState() == QuorumPeer.ServerState.LEADING
                    && peer.getZabState() == QuorumPeer.ZabState.BROADCAST;
        }

        @Override
        public Writer client() throws IOException, InterruptedException, KeeperException {
            ZooKeeper client = new ZooKeeper(address, SESSION_MILLIS, event -> {});
            List<String> paths = IntStream.range(0, ResultTable.KEYS)
                    .mapToObj(key -> "/" + key)
                    .toList();
            client.multi(paths.stream()
                    .map(path ->
                            Op.create(path, ResultTable.value(), ZooDefs.Ids.OPEN_ACL_UNSAFE, CreateMode.PERSISTENT))
                    .toList());
            return (key, callback) -> client.setData(
                    paths.get(key),
                    ResultTable.value(),
                    -1,
                    (code, path, context, stat) -> {
                        if (code == KeeperException.Code.OK.intValue()) {
                            callback.acknowledged();
                        } else {
                            callback.failed(KeeperException.Code.get(code).name());
                        }
                    },
                    null);
        }
    }
}
