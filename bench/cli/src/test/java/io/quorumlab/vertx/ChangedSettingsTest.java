package io.quorumlab.vertx;

import static io.quorumlab.vertx.FixtureCluster.done;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.quorumlab.api.Bytes;
import io.quorumlab.api.Limits;
import io.quorumlab.api.MembershipChange;
import io.quorumlab.api.Nodes;
import io.quorumlab.api.Outcome;
import io.quorumlab.api.ReadMode;
import io.quorumlab.api.SnapshotPolicy;
import io.quorumlab.api.StateMachine;
import io.quorumlab.internal.vertx.FreePorts;
import io.quorumlab.kv.KvCommand;
import io.quorumlab.kv.KvStore;
import io.quorumlab.spi.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Real members that restart with other settings, or on other heaps. Only n1 votes, so it leads. */
@Timeout(180)
class ChangedSettingsTest {
    private static final int MIB = 1 << 20;
    private static final Duration PATIENCE = Duration.ofMinutes(1);
    private static final Bytes ALL = Bytes.utf8("all");
    private static final Bytes APPEND = new KvCommand.Append(ALL, Bytes.utf8("x")).encode();
    private static final Bytes HALF_MIB = Bytes.wrap(new byte[MIB / 2]);

    private final int[] ports = {FreePorts.next(), FreePorts.next()};
    private final List<ClusterMember> members = new ArrayList<>();
    private final List<ClusterClient> clients = new ArrayList<>();
    private String protocol = "raft";

    @TempDir
    Path folder;

    @AfterEach
    void stopAll() {
        clients.forEach(client -> client.close().await());
        clients.clear();
        members.forEach(member -> member.close().await());
        members.clear();
    }

    @ParameterizedTest
    @CsvSource({"raft, 4096, 2", "multipaxos, 2, 4096", "zab, 2, 4096"})
    void anotherSessionLimitChangesNoEarlierWrite(String name, int before, int after) {
        protocol = name;
        done(start(member(1).firstBoot(true).limits(Limits.DEFAULT.withSessions(before)))
                .submit(put(0)));
        for (int i = 0; i < 3; i++) {
            clients.add(client().open().await());
        }
        for (int i = 0; i < 9; i++) {
            done(clients.get(i % 3).submit(APPEND));
        }
        stopAll();

        assertThat(appends(start(member(1).limits(Limits.DEFAULT.withSessions(after)))))
                .isEqualTo(9);
    }

    /** The first release wrote these folders, for ten clients that made twenty appends in turn. */
    @ParameterizedTest
    @CsvSource({"4096, 8, would lose", "8, 4096, would apply 10 writes"})
    void formatOneOpensOnlyUnderItsOwnSessionLimitUntilItHasTakenAWrite(int own, int other, String harm)
            throws IOException {
        OldFoldersTest.copy(Path.of("src/test/folders/format-1-sessions", "limit-" + own), folder);
        Limits limits = new Limits(MIB, 64, MIB, own, 4096);
        List<Bytes> before = contents();

        assertThatThrownBy(() -> start(member(1).limits(limits.withSessions(other))))
                .hasMessageContainingAll("limits.sessions at " + other, harm);
        assertThat(contents()).isEqualTo(before);

        assertThat(appends(start(member(1).limits(limits)))).isEqualTo(20);
        stopAll();
        assertThatThrownBy(() -> start(member(1).limits(limits.withSessions(other))))
                .hasMessageContaining(harm);

        ClusterMember aboveQuota = start(member(1).limits(limits.withQuotaBytes(10)));
        assertThat(aboveQuota.submit(APPEND).await()).isInstanceOf(Outcome.NotDone.class);
        stopAll();
        assertThat(appends(start(member(1).limits(limits.withSessions(other))))).isEqualTo(20);
    }

    @Test
    void aRaisedQuotaTakesNewWritesAndRevivesNoRefusedOne() {
        ClusterMember small = start(member(1).firstBoot(true).limits(Limits.DEFAULT.withQuotaBytes(64 + 3 + 2)));
        done(small.submit(APPEND));
        done(small.submit(APPEND));
        assertThat(small.submit(APPEND).await()).isInstanceOf(Outcome.NotDone.class);
        stopAll();

        ClusterMember large = start(member(1));
        done(large.submit(APPEND));
        assertThat(appends(large)).isEqualTo(3);
    }

    @Test
    void theMemberWithTheSmallestHeapSetsTheQuotaAndOneThatIsTooSmallSaysSo() throws InterruptedException {
        ClusterMember leader = startWithLearner(member(2).heapBytes(64 * MIB), new KvStore());
        for (int key = 0; key < 6; key++) {
            done(leader.submit(put(key)));
        }
        assertThat(leader.submit(put(6)).await()).asString().contains("NotDone", "quota of 3355443 bytes");
        stopAll();

        assertThatThrownBy(() -> start(member(1).heapBytes(2 * MIB)))
                .hasMessageContaining("a heap of 2 MiB is too small for this node's data");
        assertThatThrownBy(() -> start(member(1).heapBytes(64 * MIB).limits(Limits.DEFAULT.withQuotaBytes(50 * MIB))))
                .hasMessageContaining("limits.quota of at most 8 MiB");
    }

    @Test
    void aFollowerWhoseSnapshotIsSlowTakesNoMoreLogThanItsHeapHolds() throws InterruptedException {
        CompletableFuture<Boolean> mayFinish = new CompletableFuture<>();
        StateMachine machine = new Indifferent("kv", out -> mayFinish.join());
        try {
            ClusterMember leader = startWithLearner(member(2).heapBytes(64 * MIB), machine);
            for (int i = 0; i < 40; i++) {
                done(leader.submit(put(0)));
            }
            long last = leader.status().await().lastIndex();
            awaitLearnerAt(last - 30);
            assertThat(members.get(1).status().await().lastIndex()).isLessThan(last - 10);

            mayFinish.complete(true);
            awaitLearnerAt(last);
        } finally {
            mayFinish.complete(true);
        }
    }

    @Test
    void aNodeWaitsOutTheLeaseThatItPromisedBeforeLeasesWereTurnedOff() {
        Duration lease = Duration.ofSeconds(1);
        start(member(1)
                .firstBoot(true)
                .settings(Settings.DEFAULT.withLease(new Settings.Lease(lease.toNanos(), 0.05))));
        stopAll();

        long began = System.nanoTime();
        start(member(1));
        assertThat(Duration.ofNanos(System.nanoTime() - began)).isGreaterThanOrEqualTo(lease);
    }

    @Test
    void aClientOfAnotherApplicationIsRefused() {
        start(member(1).firstBoot(true));
        clients.add(client().application("etcd").open().await());

        // A handshake that times out on a busy machine says nothing either way.
        Throwable refusal;
        do {
            refusal = catchThrowable(() -> clients.get(0).status(1).await());
        } while (refusal != null && refusal.toString().contains("no answer"));
        assertThat(refusal).hasMessageContaining("runs the application 'kv', not the application 'etcd'");
    }

    private ClusterMember startWithLearner(MemberBuilder learner, StateMachine machine) throws InterruptedException {
        ClusterMember leader = start(member(1).firstBoot(true).snapshots(new SnapshotPolicy(1000, 100 * MIB, MIB)));
        members.add(learner.firstBoot(true).start(machine).await());
        done(leader.changeMembership(new MembershipChange(0, Nodes.of(2), 0)));
        done(leader.submit(APPEND));
        awaitLearnerAt(leader.status().await().lastIndex());
        return leader;
    }

    private void awaitLearnerAt(long index) throws InterruptedException {
        while (members.get(1).status().await().lastIndex() < index) {
            Thread.sleep(10);
        }
    }

    private MemberBuilder member(int id) {
        return ClusterMember.builder(protocol, "fixture", id)
                .founder(1, ports[0])
                .joiner(2, ports[1])
                .folder(folder.resolve(Nodes.name(id)))
                .timeout(PATIENCE);
    }

    private ClientBuilder client() {
        // With no retry under way, a write whose session has expired is always sent again.
        return ClusterClient.builder(protocol, "fixture")
                .node(1, ports[0])
                .timeout(PATIENCE)
                .retryAfter(PATIENCE);
    }

    private ClusterMember start(MemberBuilder builder) {
        ClusterMember member = builder.start(new KvStore()).await();
        members.add(member);
        return member;
    }

    private static Bytes put(int key) {
        return new KvCommand.Put(Bytes.utf8("k" + key), HALF_MIB).encode();
    }

    private static int appends(ClusterMember member) {
        return KvCommand.valueOf(done(member.read(new KvCommand.Get(ALL).encode(), ReadMode.READ_INDEX)))
                .length();
    }

    private List<Bytes> contents() throws IOException {
        List<Bytes> contents = new ArrayList<>();
        try (Stream<Path> files = Files.list(folder.resolve("n1"))) {
            for (Path file :
                    files.filter(each -> !each.endsWith("lock")).sorted().toList()) {
                contents.add(Bytes.wrap(Files.readAllBytes(file)));
            }
        }
        return contents;
    }
}
