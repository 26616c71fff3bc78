package io.quorumlab.vertx;

import io.quorumlab.internal.vertx.FreePorts;
import io.quorumlab.internal.vertx.fixture.Counter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The cluster file of three nodes on free loopback ports, and whichever of them a test starts. */
final class Founders implements AutoCloseable {
    private final List<ClusterMember> members = new ArrayList<>();
    private final List<ClusterClient> clients = new ArrayList<>();
    private final ClusterFile file;

    Founders(Path folder, String moreKeys) throws IOException {
        String text = """
                    format: 1
                    cluster: test
                    protocol: fixed
                    founders: [n1, n2, n3]
                    nodes: {n1: %s, n2: %s, n3: %s}
                    """.formatted(FreePorts.next(), FreePorts.next(), FreePorts.next());
        file = ClusterFile.read(Files.writeString(folder.resolve("cluster.yaml"), text + moreKeys));
    }

    ClusterFile file() {
        return file;
    }

    int port(int id) {
        return file.node(id).address().port();
    }

    ClusterMember start(int id) {
        return start(file.member(id).firstBoot(true));
    }

    ClusterMember start(MemberBuilder builder) {
        ClusterMember member = builder.start(new Counter()).await();
        members.add(member);
        return member;
    }

    ClusterClient open(ClientBuilder builder) {
        ClusterClient client = builder.open().await();
        clients.add(client);
        return client;
    }

    @Override
    public void close() {
        clients.forEach(client -> client.close().await());
        members.forEach(member -> member.close().otherwiseEmpty().await());
    }
}
