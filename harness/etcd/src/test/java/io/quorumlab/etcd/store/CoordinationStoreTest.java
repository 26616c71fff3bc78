package io.quorumlab.etcd.store;

import static io.quorumlab.etcd.store.Stores.EVERYTHING;
import static io.quorumlab.etcd.store.Stores.apply;
import static io.quorumlab.etcd.store.Stores.key;
import static io.quorumlab.etcd.store.Stores.put;
import static io.quorumlab.etcd.store.Stores.txn;
import static org.assertj.core.api.Assertions.assertThat;

import io.quorumlab.api.Bytes;
import io.quorumlab.api.StateMachine;
import io.quorumlab.etcd.store.Command.Range;
import io.quorumlab.spi.Rng;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class CoordinationStoreTest {
    private final CoordinationStore store = new CoordinationStore(Stores.history(8));

    @Test
    void aKeyRemembersWhenItWasCreatedUntilItIsDeleted() {
        apply(store, put("a", "1"));
        apply(store, put("a", "2"));
        assertThat(read(new Range(key("a")))).containsExactly(pair("a", "2", 2, 3, 2));

        apply(store, new Command.Delete(key("a"), false));
        apply(store, put("a", "3"));
        assertThat(read(new Range(key("a")))).containsExactly(pair("a", "3", 5, 5, 1));
    }

    @Test
    void aPrefixThatEndsInTheHighestByteCarries() {
        KeyRange range = KeyRange.prefix(Bytes.wrap(new byte[] {1, -1}));

        assertThat(range.end()).isEqualTo(Bytes.wrap(new byte[] {2}));
        assertThat(KeyRange.prefix(Bytes.wrap(new byte[] {-1})).isEndless()).isTrue();
    }

    @Test
    void aTransactionHasOneRevisionAndReadsItsOwnWrites() {
        Result result = apply(store, txn(put("a", "1"), put("b", "2"), new Range(key("a"))));

        assertThat(((Result.Branch) result).results().get(2))
                .isEqualTo(new Result.Keys(2, List.of(pair("a", "1", 2, 2, 1)), false, 1));
        assertThat(store.state().revision()).isEqualTo(2);
    }

    @Test
    void aTransactionThatFailsLateChangesNothing() {
        Result result = apply(store, txn(put("a", "1"), new Range(key("a")).at(99)));

        assertThat(result).isEqualTo(new Result.Failed(1, Failure.FUTURE_REVISION));
        assertThat(read(new Range(EVERYTHING))).isEmpty();
    }

    @Test
    void aQueryCannotWrite() {
        assertThat(Result.decode(store.query(txn(put("a", "1")).encode())))
                .isEqualTo(new Result.Failed(1, Failure.NOT_READ_ONLY));
    }

    @Test
    void revokingALeaseDeletesTheKeysThatItStillHolds() {
        apply(store, new Command.Grant(7, 1000));
        for (String name : List.of("a", "b", "c")) {
            apply(store, new Command.Put(Bytes.utf8(name), Bytes.EMPTY, 7));
        }
        apply(store, put("b", "free"));

        assertThat(apply(store, new Command.Revoke(7)).revision()).isEqualTo(6);
        assertThat(read(new Range(EVERYTHING))).containsExactly(pair("b", "free", 3, 5, 2));
    }

    @Test
    void aFullStoreRefusesToGrowButStillShrinks() {
        CoordinationStore small = new CoordinationStore(new StoreLimits(600, 8, 1 << 20, 1 << 20, 100));
        apply(small, put("a", "1"));
        apply(small, put("b", "1"));

        assertThat(apply(small, put("c", "1"))).isEqualTo(new Result.Failed(3, Failure.NO_SPACE));
        assertThat(apply(small, new Command.Grant(0, 1000))).isEqualTo(new Result.Failed(3, Failure.NO_SPACE));
        apply(small, new Command.Delete(key("a"), false));
        assertThat(apply(small, put("c", "1"))).isEqualTo(new Result.Stored(5, null));
    }

    @Test
    void aStoreFollowsTheBoundsInTheLogAndNotItsOwn() {
        CoordinationStore leader = new CoordinationStore(Stores.history(2));
        CoordinationStore follower = new CoordinationStore(new StoreLimits(1, 100, 1, 1, 1));
        for (CoordinationStore replica : List.of(leader, follower)) {
            replica.setBounds(leader.boundsFor(1 << 20));
            List.of("a", "b", "c").forEach(name -> apply(replica, put(name, "1")));
            replica.setBounds(leader.boundsFor(300));

            assertThat(replica.state().oldestRevision()).isEqualTo(3);
            assertThat(apply(replica, put("a", "12"))).isEqualTo(new Result.Failed(4, Failure.NO_SPACE));
            assertThat(apply(replica, put("a", "2"))).isEqualTo(new Result.Stored(5, null));
            assertThat(apply(replica, new Command.Delete(key("b"), false)).revision())
                    .isEqualTo(6);
        }
        assertThat(Stores.save(follower.capture())).isEqualTo(Stores.save(leader.capture()));
    }

    @Test
    void anAnswerOrAScanPastItsLimitIsRefused() {
        CoordinationStore small = new CoordinationStore(new StoreLimits(1 << 20, 8, 1 << 20, 600, 4));
        apply(small, txn(put("a", "1"), put("b", "1"), put("c", "1")));
        Range last = new Range(EVERYTHING)
                .sorted(Range.Field.KEY, Range.Order.DESCENDING)
                .first(1);
        Result refused = new Result.Failed(2, Failure.TOO_COSTLY);

        assertThat(apply(small, new Command.Delete(EVERYTHING, true))).isEqualTo(refused);
        assertThat(apply(small, new Range(EVERYTHING))).isEqualTo(refused);
        assertThat(apply(small, last)).isEqualTo(new Result.Keys(2, List.of(pair("c", "1", 2, 2, 1)), true, 3));
        assertThat(apply(small, txn(last, last))).isEqualTo(refused);
    }

    @Test
    void largeValuesShortenTheHistoryAndALargeDeleteDoesNot() {
        CoordinationStore small = new CoordinationStore(new StoreLimits(1 << 20, 100, 3000, 1 << 20, 100));
        for (int i = 0; i < 10; i++) {
            apply(small, put("k" + i, "x".repeat(1000)));
        }
        assertThat(small.state().oldestRevision()).isEqualTo(10);

        apply(small, new Command.Delete(EVERYTHING, false));
        assertThat(small.state().oldestRevision()).isEqualTo(10);
    }

    @Test
    void everyRevisionInTheHistoryReadsAsItDidWhenItWasTheLatest() {
        Rng random = new Rng(1);
        Map<Long, List<KeyValue>> past = new HashMap<>(Map.of(1L, List.of()));
        for (int i = 0; i < 1000; i++) {
            long revision = apply(store, Stores.anyCommand(random)).revision();
            past.putIfAbsent(revision, read(new Range(EVERYTHING)));
            long asked = Math.max(1, revision - random.below(8));
            KeyRange range = Stores.anyRange(random);

            assertThat(read(new Range(range).at(asked)))
                    .isEqualTo(past.get(asked).stream()
                            .filter(pair -> range.contains(pair.key()))
                            .toList());
        }
        long latest = store.state().revision();
        assertThat(apply(store, new Range(EVERYTHING).at(latest - 8)))
                .isEqualTo(new Result.Failed(latest, Failure.COMPACTED));
    }

    @Test
    void aRestoredStoreCarriesOnExactlyAsTheOriginal() {
        Rng random = new Rng(2);
        CoordinationStore copy = new CoordinationStore(Stores.history(8));
        for (int round = 0; round < 200; round++) {
            StateMachine.Capture capture = store.capture();
            byte[] snapshot = Stores.save(capture);
            Stores.restore(copy, snapshot);
            for (int i = 0; i < 10; i++) {
                Command command = Stores.anyCommand(random);
                assertThat(apply(copy, command)).isEqualTo(apply(store, command));
            }

            assertThat(Stores.save(capture))
                    .as("a capture, after more commands")
                    .isEqualTo(snapshot);
            assertThat(copy.state().history).isEqualTo(store.state().history);
            assertThat(copy.state().leases).isEqualTo(store.state().leases);
            assertThat(copy.state().bytes()).isEqualTo(store.state().bytes());
        }
    }

    private List<KeyValue> read(Range range) {
        return ((Result.Keys) Result.decode(store.query(range.encode()))).pairs();
    }

    private static KeyValue pair(String key, String value, long created, long modified, long version) {
        return new KeyValue(Bytes.utf8(key), Bytes.utf8(value), created, modified, version, 0);
    }
}
