package io.quorumlab.internal.node;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.quorumlab.api.Bytes;
import io.quorumlab.spi.Decoder;
import io.quorumlab.spi.Encoder;
import io.quorumlab.spi.Rng;
import java.util.List;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

class SessionsTest {
    private static final Bytes RESULT = Bytes.utf8("result");

    @Test
    void aLaterRequestDoesNotHideAnEarlierOneThatWasLost() {
        SessionResults session = new SessionResults();
        session.raiseFloor(5);
        session.remember(6, RESULT);
        assertThat(session.isBelowFloor(5)).isFalse();
        assertThat(session.result(5)).isNull();
        assertThat(session.result(6)).isEqualTo(RESULT);
    }

    @Test
    void resultsAreKeptExactlyFromTheFloorUpThroughGrowthAndSnapshots() {
        Rng random = new Rng(1);
        SessionResults session = new SessionResults();
        TreeMap<Long, Bytes> model = new TreeMap<>();
        long floor = 0;
        for (int step = 0; step < 2000; step++) {
            floor += random.chance(0.2) ? random.below(20) : 0;
            session.raiseFloor(floor);
            model.headMap(floor).clear();
            long sequence = floor + random.below(1 + step / 20);
            session.remember(sequence, model.computeIfAbsent(sequence, key -> Bytes.utf8("r" + key)));
            if (step % 100 == 0) {
                Encoder out = new Encoder();
                session.encode(out);
                session = SessionResults.decode(new Decoder(out.toBytes()));
            }
            long probe = floor - 10 + random.below(140);
            assertThat(session.result(probe)).isEqualTo(model.get(probe));
        }
    }

    @Test
    void theLeastRecentlyUsedIsEvictedAfterARestoreToo() {
        Sessions before = table(2, Long.MAX_VALUE);
        long first = before.open();
        long second = before.open();
        before.use(first);
        Sessions after = new Sessions();
        after.restore(before.encode());

        assertThat(after.open()).isGreaterThan(second);
        assertThat(after.use(second)).isNull();
        assertThat(after.use(first)).isNotNull();
    }

    @Test
    void aLowerLimitEvictsTheLeastRecentlyUsed() {
        Sessions sessions = table(3, Long.MAX_VALUE);
        List<Long> ids = List.of(sessions.open(), sessions.open(), sessions.open());
        sessions.use(ids.get(0));

        sessions.setLimits(new ReplicatedLimits(2, Long.MAX_VALUE, Bytes.EMPTY));

        assertThat(sessions.ids()).containsExactly(ids.get(2), ids.get(0));
    }

    @Test
    void largeResultsEvictSessionsButThoseBelowAFloorCountForNothing() {
        Sessions sessions = table(10, 2500);
        Bytes large = Bytes.wrap(new byte[1000]);
        SessionResults first = sessions.use(sessions.open());
        sessions.remember(first, 0, large);
        SessionResults second = sessions.use(sessions.open());
        for (int sequence = 0; sequence < 5; sequence++) {
            sessions.raiseFloor(second, sequence);
            sessions.remember(second, sequence, large);
        }
        Sessions restored = new Sessions();
        restored.restore(sessions.encode());
        assertThat(restored.ids()).containsExactly(1L, 2L);

        restored.remember(restored.use(2), 5, large);

        assertThat(restored.ids()).containsExactly(2L);
    }

    @Test
    void replicasThatHoldDifferentSessionsOfFormatOneAgreeFromTheFirstLimitsOn() {
        Sessions few = new Sessions();
        Sessions many = new Sessions();
        few.assumeLimit(1);
        for (Sessions sessions : List.of(few, many)) {
            sessions.open();
            sessions.open();
            sessions.assumeLimit(8);
            sessions.setLimits(new ReplicatedLimits(8, 1000, Bytes.EMPTY));
        }

        assertThat(few.encode()).isEqualTo(many.encode());
        assertThat(few.open()).isEqualTo(3);
    }

    @Test
    void aReplicaThatReplayedFormatOneUnderAnotherLimitThanItsLeaderStops() {
        Sessions sessions = new Sessions();
        sessions.assumeLimit(1);
        sessions.open();
        sessions.open();

        assertThatThrownBy(() -> sessions.setLimits(new ReplicatedLimits(8, 1000, Bytes.EMPTY)))
                .hasMessageContaining("limits.sessions at 1, and its cluster did so at 8");
    }

    private static Sessions table(int limit, long resultBytes) {
        Sessions sessions = new Sessions();
        sessions.setLimits(new ReplicatedLimits(limit, resultBytes, Bytes.EMPTY));
        return sessions;
    }
}
