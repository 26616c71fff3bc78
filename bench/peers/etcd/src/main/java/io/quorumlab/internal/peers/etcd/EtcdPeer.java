package io.quorumlab.internal.peers.etcd;

import io.etcd.jetcd.ByteSequence;
import io.etcd.jetcd.Client;
import io.etcd.jetcd.KV;
import io.quorumlab.internal.peers.Layout;
import io.quorumlab.internal.peers.Peer;
import io.quorumlab.internal.peers.ResultTable;
import java.io.IOException;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.util.Scanner;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;

/** The {@code etcd} on the PATH, as a child process, written to through jetcd. */
public final class EtcdPeer implements Peer {
    private static final int CLIENT_PORT = 0;
    private static final int PEER_PORT = 1;

    @Override
    public Member start(int node, Layout layout) throws IOException {
        String clientUrl = url(layout, node, CLIENT_PORT);
        String peerUrl = url(layout, node, PEER_PORT);
        Process etcd = new ProcessBuilder(
                        "etcd",
                        "--name=n" + node,
                        "--data-dir=" + layout.folder(node),
                        "--listen-client-urls=" + clientUrl,
                        "--advertise-client-urls=" + clientUrl,
                        "--listen-peer-urls=" + peerUrl,
                        "--initial-advertise-peer-urls=" + peerUrl,
                        "--initial-cluster="
                                + Layout.NODES.stream()
                                        .map(each -> "n" + each + "=" + url(layout, each, PEER_PORT))
                                        .collect(Collectors.joining(",")),
                        "--election-timeout=" + TIMEOUT_MILLIS,
                        "--heartbeat-interval=" + HEARTBEAT_MILLIS)
                .redirectErrorStream(true)
                .start();
        AtomicBoolean leads = new AtomicBoolean();
        new Thread(() -> followRole(etcd, leads)).start();
        return new Member() {
            @Override
            public boolean isLeader() {
                return leads.get();
            }

            @Override
            public Writer client() {
                KV store = Client.builder().endpoints(clientUrl).build().getKVClient();
                return (key, callback) -> callback.endsWith(store.put(
                        ByteSequence.from(Integer.toString(key), StandardCharsets.UTF_8),
                        ByteSequence.from(ResultTable.value())));
            }
        };
    }

    /** Reading the log costs etcd nothing, whereas polling its status would. */
    private static void followRole(Process etcd, AtomicBoolean leads) {
        Scanner log = new Scanner(etcd.getInputStream(), StandardCharsets.UTF_8);
        while (log.hasNextLine()) {
            String line = log.nextLine();
            if (line.contains(" became ") && line.contains(" at term ")) {
                leads.set(line.contains(" became leader "));
            }
        }
    }

    private static String url(Layout layout, int node, int which) {
        return "http://" + layout.address(node, which);
    }
}
