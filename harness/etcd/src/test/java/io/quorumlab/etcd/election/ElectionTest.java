package io.quorumlab.etcd.election;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.quorumlab.api.Bytes;
import io.quorumlab.etcd.store.Command;
import io.quorumlab.etcd.store.KeyRange;
import io.quorumlab.etcd.store.Result;
import io.quorumlab.etcd.store.StoreLimits;
import io.quorumlab.spi.Rng;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class ElectionTest {
    private static final Duration LEASE = Duration.ofSeconds(15);
    private static final KeyRange EVERYTHING = KeyRange.from(Bytes.EMPTY);

    private World world = new World(1, StoreLimits.DEFAULT);

    enum Kind {
        ETCD,
        ZOOKEEPER,
        KUBERNETES;

        Election on(Coordinator store) {
            return switch (this) {
                case ETCD -> Election.etcd(store, "e", LEASE);
                case ZOOKEEPER -> Election.zooKeeper(store, "e", LEASE);
                case KUBERNETES -> Election.kubernetes(store, "e");
            };
        }
    }

    private record Entrant(World.Service service, Candidate candidate) {
        boolean leads() {
            return candidate.token().isPresent();
        }
    }

    @ParameterizedTest
    @EnumSource
    void observersSeeACampaignAProclamationAndAResignation(Kind kind) {
        List<Optional<Election.Leader>> seen = new ArrayList<>();
        Runnable stop = kind.on(world.service()).observe(seen::add);
        world.run(1);
        Candidate first = enter(kind, "a").candidate();
        Candidate second = enter(kind, "b").candidate();
        world.run(100);
        long token = first.token().orElseThrow();

        CompletionStage<Boolean> byLeader = first.proclaim(Bytes.utf8("a2"));
        CompletionStage<Boolean> byWaiter = second.proclaim(Bytes.utf8("b2"));
        world.run(10);
        assertThat(byLeader).isCompletedWithValue(true);
        assertThat(byWaiter).isCompletedWithValue(false);
        assertThat(first.elected()).isCompletedWithValue(token);
        assertThat(second.elected()).isNotDone();

        CompletionStage<Void> resigned = first.resign();
        world.run(4.5);
        assertThat(resigned).isCompleted();
        assertThat(first.ended()).isCompleted();
        assertThat(first.token()).isEmpty();
        assertThat(second.token().orElseThrow()).isGreaterThan(token);
        assertThat(seen).startsWith(Optional.empty());
        assertThat(seen.stream().flatMap(Optional::stream))
                .containsExactly(
                        new Election.Leader(token, Bytes.utf8("a")),
                        new Election.Leader(token, Bytes.utf8("a2")),
                        new Election.Leader(second.token().orElseThrow(), Bytes.utf8("b")));

        stop.run();
        seen.clear();
        second.resign();
        world.run(1);
        assertThat(seen).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"ETCD, 15, 15.1", "ZOOKEEPER, 10, 15.1", "KUBERNETES, 10, 24"})
    void aLeaderThatIsCutOffStopsInTimeAndIsFollowedAfterTheLease(Kind kind, int stopsAt, double followedBy) {
        Entrant leader = enter(kind, "a");
        leader.service().loss = 1;
        Entrant waiter = enter(kind, "b");
        CompletionStage<Long> electedAt =
                waiter.candidate().elected().thenApply(token -> waiter.service().now());

        world.run(stopsAt - 0.1);
        assertThat(leader.leads()).isTrue();
        world.run(0.1);
        assertThat(leader.candidate().ended()).isCompleted();
        world.run(followedBy - stopsAt);
        assertThat(electedAt).succeedsWithin(Duration.ZERO).matches(nanos -> nanos > LEASE.toNanos());
        assertThat(waiter.leads()).isTrue();
        world.run(15);
        assertThat(leader.candidate().resign()).isCompleted();
    }

    @ParameterizedTest
    @EnumSource
    void afterAPauseTheTokenIsGoneAtOnceAndNoLateRenewalBringsItBack(Kind kind) {
        Entrant leader = enter(kind, "a");
        leader.service().skipped = 15 * World.SECOND;

        assertThat(leader.leads()).isFalse();
        world.run(6);
        assertThat(leader.leads()).isFalse();
        assertThat(leader.candidate().ended()).isCompleted();
    }

    @ParameterizedTest
    @EnumSource(names = {"ETCD", "ZOOKEEPER"})
    void onlyTheOneBehindWakesAndLeavingFromTheMiddleElectsNobody(Kind kind) {
        List<Entrant> queue = List.of(enter(kind, "a"), enter(kind, "b"), enter(kind, "c"), enter(kind, "d"));
        queue.forEach(entrant -> entrant.service().reads = 0);

        queue.get(1).candidate().resign();
        world.run(60);
        assertThat(queue.get(1).candidate().elected()).isCompletedExceptionally();
        assertThat(queue).map(Entrant::leads).containsExactly(true, false, false, false);
        queue.get(0).candidate().resign();
        world.run(0.1);
        assertThat(queue).map(Entrant::leads).containsExactly(false, false, true, false);
        assertThat(queue).map(entrant -> entrant.service().reads).containsExactly(0, 0, 2, 0);
    }

    @ParameterizedTest
    @EnumSource(names = {"ETCD", "ZOOKEEPER"})
    void aWaiterWhoseSessionEndedGoesToTheBack(Kind kind) {
        List<Entrant> queue = List.of(enter(kind, "a"), enter(kind, "b"), enter(kind, "c"));
        queue.get(1).service().loss = 1;
        world.run(20);
        queue.get(1).service().loss = 0;
        world.run(5);

        queue.get(0).candidate().resign();
        world.run(1);
        assertThat(queue).map(Entrant::leads).containsExactly(false, false, true);
        queue.get(2).candidate().resign();
        world.run(1);
        assertThat(queue).map(Entrant::leads).containsExactly(false, true, false);
    }

    @Test
    void theKeysAreThoseOfTheOriginals() {
        enter(Kind.ETCD, "a");
        assertThat(keys()).singleElement().asString().matches("e/[0-9a-f]+");

        world = new World(1, StoreLimits.DEFAULT);
        enter(Kind.ZOOKEEPER, "a");
        enter(Kind.ZOOKEEPER, "b");
        assertThat(String.join(" ", keys())).matches("e e/[0-9a-f]+-n_0000000000 e/[0-9a-f]+-n_0000000001");
    }

    @ParameterizedTest
    @EnumSource
    void aLeaderWhoseKeyIsDeletedStops(Kind kind) {
        Entrant leader = enter(kind, "a");
        world.apply(new Command.Delete(EVERYTHING, false));
        world.run(2.1);

        assertThat(leader.candidate().ended()).isCompleted();
    }

    @ParameterizedTest
    @EnumSource
    void tokensGoOnGrowingAfterEveryKeyIsDeleted(Kind kind) {
        long last = 0;
        for (int term = 0; term < 6; term++) {
            Candidate leader = enter(kind, "a").candidate();
            assertThat(leader.token().orElseThrow()).isGreaterThan(last);
            last = leader.token().orElseThrow();
            leader.resign();
            world.run(1);
            if (term % 3 == 2) {
                world.apply(new Command.Delete(EVERYTHING, false));
            }
        }
    }

    /** Requests are lost, repeated and overtaken, and candidates resign at any step. */
    @ParameterizedTest
    @EnumSource
    void onABadNetworkNoTwoLeadAtOnceTokensGrowAndNobodyQueuesTwice(Kind kind) {
        int terms = 0;
        for (long seed = 0; seed < 10; seed++) {
            world = new World(seed, StoreLimits.DEFAULT);
            Rng random = new Rng(seed).fork("resignations", 0);
            List<Long> tokens = new ArrayList<>();
            List<Entrant> entrants = new ArrayList<>();
            for (int step = 0; step < 6000; step++) {
                entrants.removeIf(entrant ->
                        entrant.candidate().ended().toCompletableFuture().isDone());
                while (entrants.size() < 4) {
                    World.Service service = world.service();
                    service.loss = 0.25;
                    entrants.add(new Entrant(service, kind.on(service).campaign(Bytes.EMPTY)));
                    entrants.get(entrants.size() - 1).candidate().elected().thenAccept(tokens::add);
                }
                if (random.chance(0.005)) {
                    random.pick(entrants).candidate().resign();
                }
                world.run(0.1);
                assertThat(entrants.stream().filter(Entrant::leads).count())
                        .as("seed %d", seed)
                        .isLessThan(2);
            }
            assertThat(tokens).as("seed %d", seed).isSorted().doesNotHaveDuplicates();
            assertThat(keys().stream().map(key -> key.replaceFirst("-n_.*", "")))
                    .doesNotHaveDuplicates();
            terms += tokens.size();
        }
        assertThat(terms).isGreaterThan(50);
    }

    @ParameterizedTest
    @EnumSource
    void aFullStoreFailsTheCandidacy(Kind kind) {
        world = new World(1, new StoreLimits(100, 10, 1000, 1000, 1000));

        assertThat(enter(kind, "a").candidate().elected())
                .failsWithin(Duration.ZERO)
                .withThrowableThat()
                .withMessageContaining("NO_SPACE");
    }

    @Test
    void aKeyThatIsNoLeaseRecordIsLeftAlone() {
        world.apply(new Command.Put(Bytes.utf8("e"), Bytes.utf8("someone's data"), 0));

        assertThat(enter(Kind.KUBERNETES, "a").candidate().elected())
                .failsWithin(Duration.ZERO)
                .withThrowableThat()
                .withMessageContaining("Lease record");
        assertThat(world.apply(new Command.Position()).revision()).isEqualTo(2);
    }

    @Test
    void unusableNamesTimesAndValuesAreRefusedAtOnce() {
        Coordinator store = world.service();

        assertThatIllegalArgumentException().isThrownBy(() -> Election.etcd(store, "", LEASE));
        assertThatIllegalArgumentException().isThrownBy(() -> Election.zooKeeper(store, "e", Duration.ZERO));
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Election.kubernetes(store, "e", LEASE, LEASE, Duration.ofSeconds(2)));
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Kind.ETCD.on(store).campaign(Bytes.wrap(new byte[1 << 20])));
    }

    private Entrant enter(Kind kind, String value) {
        World.Service service = world.service();
        Entrant entrant = new Entrant(service, kind.on(service).campaign(Bytes.utf8(value)));
        world.run(0.02);
        return entrant;
    }

    private List<String> keys() {
        return ((Result.Keys) world.apply(new Command.Range(EVERYTHING)))
                .pairs().stream().map(pair -> pair.key().asUtf8()).toList();
    }
}
