package io.quorumlab.zab;

import static io.quorumlab.zab.Scripts.commit;
import static io.quorumlab.zab.Scripts.stored;
import static io.quorumlab.zab.Scripts.types;
import static io.quorumlab.zab.Scripts.vote;
import static org.assertj.core.api.Assertions.assertThat;

import io.quorumlab.api.SnapshotPolicy;
import io.quorumlab.spi.Protocol;
import io.quorumlab.spi.Settings;
import io.quorumlab.spi.Snapshot;
import io.quorumlab.testkit.Hold;
import io.quorumlab.testkit.Messages;
import io.quorumlab.testkit.Scenario;
import io.quorumlab.testkit.Scripted;
import io.quorumlab.testkit.ScriptedNode;
import io.quorumlab.testkit.plant.ForwardingReplica;
import io.quorumlab.testkit.plant.Plants;
import io.quorumlab.zab.Message.Ack;
import io.quorumlab.zab.Message.FollowerInfo;
import java.time.Duration;
import org.junit.jupiter.api.Test;

/** Synchronisation by SNAP. */
@Scripted
class SnapshotTest {
    private static final Messages<?> CHUNKS = Messages.snapshotChunks();

    private final Scenario s = Scenario.of(new Zab())
            .settings(old -> old.withWindow(new Settings.Window(4, 1 << 20, 4, 1 << 20)))
            .snapshots(new SnapshotPolicy(1000, 1 << 20, 8))
            .startLedBy(1);
    private final ScriptedNode a = s.node(1);
    private final ScriptedNode b = s.node(2);
    private final ScriptedNode c = s.node(3);

    @Test
    void aFollowerBehindTheCompactionGetsTheSnapshotThenTheRestThenNewLeader() {
        compactWithoutC();
        commit(s, a, "y", "2");
        s.heal();
        s.settle();

        assertThat(types(s.sent(Messages.of(Message.class).from(a).to(c))))
                .endsWith("Snap", "Diff", "Proposal", "NewLeader", "Commit", "UpToDate");
        assertThat(c.log().baseIndex()).isOne();
        assertThat(c.value("x")).isEqualTo("1");
        assertThat(c.value("y")).isEqualTo("2");
    }

    @Test
    void aSnapshotNewerThanTheOneAnnouncedWillDo() {
        compactWithoutC();
        s.heal();
        s.settleUntil(() -> c.marks("sync-snap") > 0);
        a.put("y", "2");
        s.settle(a, b);
        a.takeSnapshot();
        s.settle();

        assertThat(c.marks("snapshot-installed")).isOne();
        assertThat(c.log().baseIndex()).isEqualTo(2);
        assertThat(c.role()).isEqualTo("following");
    }

    @Test
    void aTransferOfManyTimeoutsEndsNeitherTheSessionNorTheNewLeadersAttempt() {
        compactWithoutC();
        b.takeSnapshot();
        a.kill();
        s.heal();
        vote(s, b, c);
        Duration start = s.now();
        while (!b.isLeading()) {
            s.settle(Messages.any().except(CHUNKS));
            s.advance(Duration.ofMillis(140));
            s.deliver(Messages.any().from(b).to(c));
            s.settle(Messages.any().except(CHUNKS));
            assertThat(b.epoch()).isEqualTo(2);
        }

        assertThat(s.now().minus(start)).isGreaterThan(Duration.ofMillis(600));
        assertThat(c.marks("sync-snap")).isOne();
    }

    @Test
    void aSnapshotReplacesAConflictingSuffixInOneTransfer() {
        commit(s, a, "x", "1");
        for (int i = 0; i < 3; i++) {
            a.put("t", "lost");
        }
        a.kill();
        ScriptedNode leader = s.awaitLeader();
        commit(s, leader, "y", "2");
        leader.takeSnapshot();

        a.restart();
        s.settle();

        assertThat(a.marks("snapshot-installed")).isOne();
        assertThat(a.log().lastIndex()).isEqualTo(2);
        commit(s, leader, "z", "3");
        assertThat(a.value("z")).isEqualTo("3");
        assertThat(a.value("t")).isNull();
    }

    @Test
    void aSlowFollowerThatACompactionOvertakesResynchronisesWithinItsSession() {
        Hold acks = s.hold(Messages.of(Ack.class).from(c));
        for (int i = 1; i <= 8; i++) {
            commit(s, a, "x", "" + i);
        }
        a.takeSnapshot();
        acks.release();
        s.runUntil(() -> "8".equals(c.value("x")));

        assertThat(c.marks("fell-behind-compaction")).isOne();
        assertThat(s.sent(Messages.of(FollowerInfo.class).from(c))).hasSize(1);
    }

    @Test
    void aNewLeaderInTheMiddleOfATransferStartsItsOwn() {
        compactWithoutC();
        b.takeSnapshot();
        s.heal();
        s.settleUntil(() -> s.sent(CHUNKS).size() >= 2);
        assertThat(c.marks("snapshot-installed")).isZero();
        a.kill();

        assertThat(s.awaitLeader()).isSameAs(b);
        assertThat(c.value("x")).isEqualTo("1");
    }

    @Test
    void aCrashBetweenTheSnapshotAndNewLeaderKeepsTheSnapshotUnderTheOldEpoch() {
        compactWithoutC();
        b.takeSnapshot();
        a.kill();
        s.heal();
        vote(s, b, c);
        s.settleUntil(() -> c.marks("snapshot-installed") > 0);

        c.restart();

        assertThat(c.value("x")).isEqualTo("1");
        assertThat(stored(c)).isEqualTo(new HardState(2, 1));
        s.settle();
        commit(s, s.awaitLeader(), "y", "2");
    }

    @Test
    void aSnapshotFromAnEpochThatTheFollowerHasNotAcceptedIsRefused() {
        Protocol<Message> overtaken =
                Plants.withReplica(new Zab(), (replica, context) -> new ForwardingReplica<Message>(replica) {
                    @Override
                    public void onSnapshot(int from, Snapshot snapshot) {
                        super.onSnapshot(from, new Snapshot(snapshot.index(), Zxid.of(2, 1)));
                    }
                });
        Scenario other = Scenario.of(overtaken).startLedBy(1);
        ScriptedNode behind = other.node(3);
        behind.kill();
        commit(other, other.node(1), "x", "1");
        other.node(1).takeSnapshot();
        behind.restart();

        other.settleUntil(() -> behind.marks("sync-snap") == 2);

        assertThat(behind.log().lastIndex()).isZero();
    }

    private void compactWithoutC() {
        s.disconnect(a, c);
        commit(s, a, "x", "1");
        a.takeSnapshot();
    }
}
