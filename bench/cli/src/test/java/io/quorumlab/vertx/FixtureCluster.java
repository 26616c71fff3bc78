package io.quorumlab.vertx;

import static org.assertj.core.api.Assertions.assertThat;

import io.quorumlab.api.Bytes;
import io.quorumlab.api.Limits;
import io.quorumlab.api.MembershipChange;
import io.quorumlab.api.Nodes;
import io.quorumlab.api.Outcome;
import io.quorumlab.api.SnapshotPolicy;
import io.quorumlab.internal.vertx.FreePorts;
import io.quorumlab.kv.KvCommand;
import io.quorumlab.kv.KvStore;
import io.vertx.core.Future;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** The cluster whose folders are kept as fixtures. {@link #main} writes them, once for each format. */
final class FixtureCluster implements AutoCloseable {
    /** Enough for a snapshot, and a tail of the log in more than one file. */
    static final int WRITES = 24;

    private static final int SNAPSHOT_EVERY = 20;
    private static final int SEGMENT_BYTES = 32 << 10;

    private final List<ClusterMember> members = new ArrayList<>();

    FixtureCluster(String protocol, Path folder, boolean isNew, int... ids) throws IOException {
        int[] ports = {FreePorts.next(), FreePorts.next(), FreePorts.next()};
        for (int id : ids) {
            members.add(ClusterMember.builder(protocol, "fixture", id)
                    .founder(1, ports[0])
                    .founder(2, ports[1])
                    .founder(3, ports[2])
                    .folder(folder.resolve(Nodes.name(id)))
                    .firstBoot(isNew)
                    .timeout(Duration.ofMinutes(1))
                    .snapshots(new SnapshotPolicy(SNAPSHOT_EVERY, 1 << 20, 1 << 10))
                    .limits(new Limits(1 << 10, 64, 1 << 20, 16, SEGMENT_BYTES))
                    .start(new KvStore())
                    .await());
        }
    }

    /** Takes a protocol's name and a new folder. Both the snapshot and the log after it get writes and a change of members. */
    public static void main(String[] arguments) throws IOException {
        Path folder = Path.of(arguments[1]);
        try (FixtureCluster cluster = new FixtureCluster(arguments[0], folder, true, 1, 2, 3)) {
            ClusterMember n1 = cluster.member(1);
            for (int leader : new int[] {1, 2, 1}) {
                done(n1.transferLeadership(leader));
            }
            done(n1.changeMembership(new MembershipChange(0, 0, Nodes.of(3))));
            for (int i = 0; i < WRITES; i++) {
                Bytes number = Bytes.utf8(Integer.toString(i));
                cluster.write(new KvCommand.Append(Bytes.utf8("all"), Bytes.utf8(i + ",")));
                if (i == 0 || i == WRITES - 1) {
                    cluster.write(new KvCommand.Put(Bytes.utf8("put " + i), number));
                    cluster.write(new KvCommand.CompareAndSet(Bytes.utf8("set " + i), null, number));
                }
            }
            cluster.write(new KvCommand.Delete(Bytes.utf8("set 0")));
            done(n1.changeMembership(new MembershipChange(0, Nodes.of(4), 0)));
            Files.writeString(folder.resolve("epoch"), n1.status().await().epoch() + "\n");
        }
    }

    static Bytes done(Future<Outcome> operation) {
        Outcome outcome = operation.await();
        assertThat(outcome).isInstanceOf(Outcome.Done.class);
        return ((Outcome.Done) outcome).result();
    }

    ClusterMember member(int id) {
        return members.get(id - 1);
    }

    void write(KvCommand command) {
        assertThat(KvCommand.tookEffect(done(member(1).submit(command.encode()))))
                .isTrue();
    }

    @Override
    public void close() {
        members.forEach(member -> member.close().await());
    }
}
