package io.quorumlab.internal.sim;

import static io.quorumlab.internal.sim.OperatedCluster.MILLIS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import io.quorumlab.api.Bytes;
import io.quorumlab.api.MembershipChange;
import io.quorumlab.api.Nodes;
import io.quorumlab.api.Outcome;
import io.quorumlab.api.ReadMode;
import io.quorumlab.internal.check.SafetyChecker;
import io.quorumlab.internal.client.Reply;
import io.quorumlab.internal.client.Request;
import io.quorumlab.internal.config.Catalog;
import io.quorumlab.internal.node.NodeObserver;
import io.quorumlab.internal.sim.OperatedCluster.Copy;
import io.quorumlab.spi.Invariant;
import io.quorumlab.spi.Protocol;
import io.quorumlab.spi.Settings;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** A node whose folder has lost synced data is quarantined, and no other is. Every trial checks the latter too. */
@ParameterizedClass
@MethodSource("protocols")
class LostDataTest {
    private static final long SECOND = 1000 * MILLIS;

    private final Protocol<?> protocol;
    private final OperatedCluster cluster;

    LostDataTest(Protocol<?> protocol) {
        this.protocol = protocol;
        this.cluster = new OperatedCluster(protocol, 1);
        cluster.write(3);
    }

    static List<Protocol<?>> protocols() {
        return Catalog.discover(LostDataTest.class.getClassLoader()).protocols();
    }

    @Test
    void aWipedNodeIsQuarantinedUntilItIsReplaced() throws IOException {
        returnWith(3, Copy.EMPTY);

        assertQuarantinedUnheard(3, "wiped");
        assertThat(cluster.alarms).containsExactlyInAnyOrder("n1 of n3", "n2 of n3", "n3 of n3");
        List<Reply> replies = new ArrayList<>();
        cluster.server(3).onRequest(new Request.Read(7, ReadMode.LOCAL, true, Bytes.EMPTY), replies::add);
        assertThat(replies).containsExactly(new Reply.Redirect(7, Nodes.NONE, false));
        cluster.write(1);

        cluster.start(4);
        assertThat(cluster.change(new MembershipChange(Nodes.of(4), 0, Nodes.of(3))))
                .isInstanceOf(Outcome.Done.class);
        cluster.kill(2);
        cluster.write(1);
        assertThat(cluster.alarms).allMatch(alarm -> alarm.endsWith("of n3"));
    }

    @Test
    void aFollowerThatLostItsLastAcknowledgedGroupIsQuarantined() throws IOException {
        Copy before = cluster.copy(3);
        cluster.write(1);
        returnWith(3, before);

        assertQuarantinedUnheard(3, "lost its tail");
        assertThat(cluster.alarms).contains("n1 of n3");
        cluster.write(1);
    }

    @ParameterizedTest
    @CsvSource({"1, 3", "3, 1"})
    void theOtherFollowerIsAWitnessToTheLastGroupWhicheverStopsFirst(int first, int second) throws IOException {
        Copy before = cluster.copy(3);
        cluster.write(1);
        cluster.kill(first);
        cluster.run(10 * MILLIS);
        cluster.kill(second);
        cluster.run(10 * MILLIS);
        cluster.restore(3, before);
        cluster.start(3);

        assertQuarantinedUnheard(3, "n2 saw");
    }

    @Test
    void itMakesNoQuorumWithTheNodeThatMissedItsWrites() throws IOException {
        Copy before = cluster.copy(3);
        cluster.setCut(1, 2, true);
        cluster.write(3);
        cluster.run(2 * SECOND);
        cluster.kill(1);
        returnWith(3, before);

        assertQuarantinedUnheard(3, "n2 saw");
        assertThat(cluster.tryWrite()).isNotInstanceOf(Outcome.Done.class);
    }

    @Test
    void aRestoredLeaderIsQuarantinedAndTheOthersElectAnother() throws IOException {
        Copy before = cluster.copy(1);
        cluster.write(3);
        returnWith(1, before);

        assertQuarantinedUnheard(1, "lost its tail");
        cluster.write(1);
    }

    @Test
    void restartsOutOfSightDoNotLaunderACopy() throws IOException {
        cluster.kill(3);
        Copy before = cluster.copy(3);
        cluster.start(3);
        cluster.run(SECOND);
        cluster.kill(1, 2, 3);
        cluster.restore(3, before);
        for (int boot = 0; boot < 5; boot++) {
            cluster.start(3);
            cluster.run(SECOND);
            cluster.kill(3);
        }
        assertThat(cluster.alarms).isEmpty();
        cluster.start(1, 2, 3);

        assertQuarantinedUnheard(3, "no record of that boot");
    }

    @Test
    void aWitnessRemembersThroughAPowerCut() throws IOException {
        Copy before = cluster.copy(3);
        cluster.write(3);
        cluster.run(1100 * MILLIS);
        Nodes.forEach(Nodes.of(1, 2, 3), id -> cluster.machines.stop(id, true));
        cluster.restore(3, before);
        cluster.start(1, 3);

        assertQuarantinedUnheard(3, "n1 saw");
    }

    @Test
    void aLeaderThatMeetsAWitnessLateStopsLeading() throws IOException {
        Copy first = cluster.copy(1);
        Copy third = cluster.copy(3);
        cluster.write(3);
        cluster.run(2 * SECOND);
        cluster.kill(1, 3);
        cluster.restore(1, first);
        cluster.restore(3, third);
        cluster.setCut(1, 2, true);
        cluster.setCut(3, 2, true);
        cluster.start(1, 3);
        cluster.run(2 * SECOND);
        int leader = cluster.status(3).leader();
        assertThat(leader).isIn(1, 3);

        cluster.setCut(leader, 2, false);
        cluster.run(2 * SECOND);

        assertThat(cluster.status(leader).role()).isEqualTo("quarantined");
        assertThat(cluster.status(leader).leader()).isEqualTo(Nodes.NONE);
        assertThat(cluster.alarms).contains(Nodes.name(leader == 1 ? 3 : 1) + " of " + Nodes.name(leader));
        assertThat(cluster.tryWrite()).isNotInstanceOf(Outcome.Done.class);
    }

    @Test
    void quarantineOutlastsARestartWithNoWitnessInReach() throws IOException {
        returnWith(3, Copy.EMPTY);
        cluster.run(SECOND);
        Nodes.forEach(Nodes.of(1, 2, 3), id -> cluster.machines.stop(id, true));
        cluster.start(3);

        assertQuarantinedUnheard(3, "wiped");
    }

    @Test
    void aLogOlderThanItsOwnFolderNeedsNoOtherWitness() throws IOException {
        Map<String, Bytes> mixed = new HashMap<>(cluster.copy(3).files());
        cluster.write(1);
        cluster.kill(1, 2, 3);
        cluster.start(3);
        mixed.put("witness", Objects.requireNonNull(cluster.copy(3).files().get("witness")));
        returnWith(3, new Copy(mixed));

        assertQuarantinedUnheard(3, "its own record");
    }

    @Test
    void theRightFolderIsTakenBack() throws IOException {
        cluster.kill(3);
        Copy right = cluster.copy(3);
        cluster.restore(3, Copy.EMPTY);
        cluster.start(3);
        assertQuarantinedUnheard(3, "wiped");
        cluster.write(1);
        cluster.alarms.clear();

        returnWith(3, right);
        cluster.kill(2);
        cluster.write(1);

        assertThat(cluster.alarms).isEmpty();
    }

    @Test
    void aBackupOfTheWholeStoppedClusterIsRestoredWithoutAlarm() throws IOException {
        cluster.kill(1, 2, 3);
        List<Copy> backup = List.of(cluster.copy(1), cluster.copy(2), cluster.copy(3));
        cluster.start(1, 2, 3);
        cluster.write(3);
        cluster.kill(1, 2, 3);
        for (int node = 1; node <= 3; node++) {
            cluster.restore(node, backup.get(node - 1));
        }
        cluster.start(1, 2, 3);
        cluster.write(1);

        assertThat(cluster.alarms).isEmpty();
    }

    @Test
    void aTruncatedLeaderRaisesNoAlarm() {
        cluster.setCut(1, 2, true);
        cluster.setCut(1, 3, true);
        for (int i = 0; i < 10; i++) {
            cluster.server(1).onRequest(new Request.OpenSession(i), reply -> {});
            Objects.requireNonNull(cluster.machines.kernel.process(1)).input(() -> {});
            cluster.run(5 * MILLIS);
        }
        long uncommitted = cluster.status(1).lastIndex() - cluster.status(1).commitIndex();
        cluster.kill(1);
        cluster.write(1);
        cluster.setCut(1, 2, false);
        cluster.setCut(1, 3, false);
        cluster.start(1);
        cluster.run(2 * SECOND);
        cluster.kill(1, 2);
        cluster.start(1);
        cluster.write(1);

        assertThat(uncommitted).isEqualTo(10);
        assertThat(cluster.alarms).isEmpty();
    }

    /** These first milliseconds hold the saves of each node's first sightings, and the first election. */
    @Test
    void aPowerCutAtAnyMomentOfTheFirstBootRaisesNoAlarm() {
        for (int step = 0; step < 20; step++) {
            OperatedCluster young = new OperatedCluster(protocol, step);
            for (int boot = 0; boot < 2; boot++) {
                young.run(step * MILLIS / 2);
                Nodes.forEach(Nodes.of(1, 2, 3), id -> young.machines.stop(id, true));
                young.start(1, 2, 3);
            }
            young.write(1);
            assertThat(young.alarms).isEmpty();
        }
    }

    @Test
    void anAlarmIsAViolationInATrial() {
        NodeObserver checked = new SafetyChecker(protocol, Settings.DEFAULT, true).observe(1);

        assertThatExceptionOfType(Invariant.Broken.class)
                .isThrownBy(() -> checked.dataLost(3, "it was wiped"))
                .satisfies(broken -> assertThat(broken.rule()).isEqualTo("false-alarm"));
    }

    private void returnWith(int node, Copy copy) throws IOException {
        cluster.kill(node);
        // What it had sent is still on its way.
        cluster.run(10 * MILLIS);
        cluster.restore(node, copy);
        cluster.start(node);
    }

    private void assertQuarantinedUnheard(int node, String evidence) {
        cluster.run(2 * SECOND);
        assertThat(cluster.status(node).role()).isEqualTo("quarantined");
        assertThat(cluster.status(node).quarantine()).contains(evidence);
        assertThat(cluster.heardFrom(node)).isZero();
    }
}
