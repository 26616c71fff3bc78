package io.quorumlab.vertx;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.quorumlab.api.Bytes;
import io.quorumlab.api.Leadership;
import io.quorumlab.api.Limits;
import io.quorumlab.api.Outcome;
import io.quorumlab.api.ReadMode;
import io.quorumlab.internal.storage.StorageException;
import io.quorumlab.internal.vertx.FreePorts;
import io.quorumlab.internal.vertx.fixture.Counter;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.junit5.VertxExtension;
import io.vertx.junit5.VertxTestContext;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

@ExtendWith(VertxExtension.class)
@Timeout(60)
class ClusterMemberTest {
    private static final Bytes ONE = Bytes.utf8("1");

    private final List<ClusterMember> members = new ArrayList<>();
    private final int[] ports = new int[4];

    @TempDir
    Path data;

    @BeforeEach
    void choosePorts() throws IOException {
        ports[1] = FreePorts.next();
        ports[2] = FreePorts.next();
        ports[3] = FreePorts.next();
    }

    @AfterEach
    void closeAll() {
        members.forEach(member -> member.close().otherwiseEmpty().await());
        members.clear();
    }

    @Test
    void anyMemberTakesWritesAndTheClusterKeepsThemThroughARestart() {
        for (int id = 1; id <= 3; id++) {
            start(member(id).firstBoot(true));
        }
        List<Future<Outcome>> writes = new ArrayList<>();
        for (int i = 0; i < 300; i++) {
            writes.add(members.get(i % 3).submit(ONE));
        }
        assertThat(Future.all(writes).await().list()).doesNotHaveDuplicates().hasOnlyElementsOfType(Outcome.Done.class);
        closeAll();

        ClusterMember follower = start(member(3));
        ClusterMember leader = start(member(1));
        assertThat(follower.read(Bytes.EMPTY, ReadMode.LOG).await()).isEqualTo(done("300"));
        assertThat(leader.read(Bytes.EMPTY, ReadMode.LOCAL).await()).isEqualTo(done("300"));
        assertThat(follower.status().await().leader()).isEqualTo(1);
        assertThat(leader.transferLeadership(3).await()).isInstanceOf(Outcome.NotDone.class);
    }

    @Test
    void insideAnApplicationFuturesCompleteOnTheCallersContext(Vertx vertx, VertxTestContext test) {
        Context caller = vertx.getOrCreateContext();
        caller.runOnContext(begun -> alone().firstBoot(true)
                .start(vertx, new Counter())
                .compose(member -> member.submit(ONE).eventually(member::close))
                .onComplete(test.succeeding(outcome -> test.verify(() -> {
                    assertThat(outcome).isEqualTo(done("1"));
                    assertThat(Vertx.currentContext()).isSameAs(caller);
                    assertThat(vertx.deploymentIDs()).isEmpty();
                    test.completeNow();
                }))));
    }

    @Test
    void aLocalReadNeedsNoLeaderAndAWriteWithoutOneIsCertainlyNotDone() {
        ClusterMember lonely = start(member(2).firstBoot(true).timeout(Duration.ofMillis(50)));
        assertThat(lonely.read(Bytes.EMPTY, ReadMode.LOCAL).await()).isEqualTo(done("0"));
        assertThat(lonely.submit(ONE).await()).isInstanceOf(Outcome.NotDone.class);
    }

    @Test
    void closingEndsWhatIsOutstandingAndTheLeadership() throws InterruptedException {
        ClusterMember leader = start(member(1).firstBoot(true));
        BlockingQueue<Leadership> changes = new LinkedBlockingQueue<>();
        leader.log().onLeadership(changes::add);
        assertThat(changes.take()).isEqualTo(new Leadership.Gained(1));
        Future<Outcome> withoutQuorum = leader.submit(ONE);
        leader.close().await();
        assertThat(withoutQuorum.await()).isInstanceOf(Outcome.Unknown.class);
        assertThat(changes).containsExactly(new Leadership.Lost(1));
        assertThat(leader.submit(ONE).await()).isEqualTo(new Outcome.NotDone("the node has stopped"));
        assertThatThrownBy(leader.status()::await).hasMessageContaining("stopped");
    }

    @Test
    void whatIsPastALimitIsRefusedAtOnce() {
        ClusterMember member = start(member(2).firstBoot(true).limits(new Limits(10, 1, 1000, 10, 4096)));
        assertThat(member.submit(Bytes.wrap(new byte[11])).result().toString()).contains("NotDone", "limit of 10");
        assertThat(member.submit(ONE).isComplete()).isFalse();
        assertThat(member.submit(ONE).result().toString()).contains("NotDone", "busy");
    }

    @Test
    void anExceptionFromTheStateMachineStopsTheNode() {
        ClusterMember member = start(alone().firstBoot(true));
        assertThat(member.submit(Bytes.utf8("not a number")).await()).isInstanceOf(Outcome.Unknown.class);
        assertThatThrownBy(member.stopped()::await).hasMessageContaining("not a number");
    }

    @Test
    void aFirstBootIsExplicitAndHappensOnce() throws IOException {
        assertThatThrownBy(() -> start(alone())).hasMessageContaining("holds no data");
        assertThat(data).isEmptyDirectory();
        start(alone().firstBoot(true)).close().await();
        assertThatThrownBy(() -> start(alone().firstBoot(true))).hasMessageContaining("not a first boot");
        start(alone()).close().await();
        try (Stream<Path> files = Files.list(data.resolve("n1"))) {
            for (Path file : files.toList()) {
                Files.delete(file);
            }
        }
        assertThatThrownBy(() -> start(alone())).hasMessageContaining("under a new id");
    }

    @Test
    void aFolderServesOneNodeAndATakenPortLeavesItUnused() {
        ClusterMember owner = start(member(1).firstBoot(true));
        assertThatThrownBy(() -> start(member(2).folder(data.resolve("n1")))).hasMessageContaining("in use");
        assertThatThrownBy(() -> start(member(1).firstBoot(true).folder(data.resolve("other"))))
                .hasMessageContaining("can't listen on");
        assertThat(data.resolve("other")).doesNotExist();
        owner.close().await();
        assertThatThrownBy(() -> start(member(2).folder(data.resolve("n1"))))
                .isInstanceOf(StorageException.class)
                .hasMessageContaining("belongs to n1");
        start(member(1));
    }

    @Test
    void aMistakeInTheDescriptionIsNamed() {
        assertThatThrownBy(() -> ClusterMember.builder("fxied", "test", 1)).hasMessageContaining("[fixed]");
        assertThatThrownBy(() -> ClusterMember.builder("fixed", "test", 64)).hasMessageContaining("from 1 to 63");
        assertThatThrownBy(() -> start(member(4))).hasMessageContaining("n4 has no address");
        assertThatThrownBy(() -> member(1).joiner(2, 1)).hasMessageContaining("n2 is named twice");
        assertThatThrownBy(() -> member(1).joiner(4, ports[1])).hasMessageContaining("two nodes have the address");
    }

    private MemberBuilder alone() {
        return ClusterMember.builder("fixed", "test", 1).founder(1, ports[1]).folder(data.resolve("n1"));
    }

    private MemberBuilder member(int id) {
        return ClusterMember.builder("fixed", "test", id)
                .founder(1, ports[1])
                .founder(2, ports[2])
                .founder(3, ports[3])
                .folder(data.resolve("n" + id));
    }

    private ClusterMember start(MemberBuilder builder) {
        ClusterMember member = builder.start(new Counter()).await();
        members.add(member);
        return member;
    }

    private static Outcome done(String result) {
        return new Outcome.Done(Bytes.utf8(result));
    }
}
