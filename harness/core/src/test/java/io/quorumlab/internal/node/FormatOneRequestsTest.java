package io.quorumlab.internal.node;

import static org.assertj.core.api.Assertions.assertThat;

import io.quorumlab.api.Bytes;
import io.quorumlab.spi.Rng;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FormatOneRequestsTest {
    private static final int DEFAULT = 4096;

    /** What a cluster of format 1 would log for clients that send a write again after its session has expired. */
    private static final class OldLog {
        final Sessions table = new Sessions();
        final List<Consumer<Batch.Visitor>> requests = new ArrayList<>();
        final long[] sessions = new long[1000];
        final long[] sequences = new long[1000];
        Bytes snapshot = table.encode();

        OldLog(int limit) {
            table.assumeLimit(limit);
        }

        void open(int client) {
            sessions[client] = table.open();
            sequences[client] = 0;
            requests.add(log -> log.openFormatOneSession(0));
        }

        boolean send(int client, String command) {
            long session = sessions[client];
            long sequence = sequences[client]++;
            requests.add(log -> log.write(session, sequence, sequence, Bytes.utf8(command)));
            return table.use(session) != null;
        }

        void write(int client, String command) {
            while (sessions[client] == 0 || !send(client, command)) {
                open(client);
            }
        }

        OldLog inTurn(int clients, int writes, boolean areEqual) {
            for (int i = 0; i < writes; i++) {
                write(i % clients, areEqual ? "x" : "x" + i);
            }
            return this;
        }

        void takeSnapshot() {
            snapshot = table.encode();
            requests.clear();
        }

        List<Boolean> outcomesUnder(int limit) {
            Sessions replayed = restored();
            replayed.assumeLimit(limit);
            List<Boolean> outcomes = new ArrayList<>();
            requests.forEach(request -> request.accept(new Batch.Visitor() {
                @Override
                public void openSession(long nonce) {
                    replayed.open();
                }

                @Override
                public void write(long session, long sequence, long floor, Bytes command) {
                    outcomes.add(replayed.use(session) != null);
                }
            }));
            return outcomes;
        }

        @Nullable
        String objectionTo(int limit) {
            FormatOneRequests judge = new FormatOneRequests(restored());
            requests.forEach(request -> request.accept(judge));
            return judge.objectionTo(limit);
        }

        private Sessions restored() {
            Sessions restored = new Sessions();
            restored.restore(snapshot);
            return restored;
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aLimitThatWouldLoseWritesIsRefused(boolean areEqual) {
        OldLog log = new OldLog(DEFAULT).inTurn(20, 100, areEqual);

        assertThat(log.objectionTo(16)).contains("would lose");
        assertThat(log.objectionTo(19)).contains("would lose");
        assertThat(log.objectionTo(20)).isNull();
        assertThat(log.objectionTo(DEFAULT)).isNull();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aLimitThatWouldApplyResentWritesTwiceIsRefused(boolean areEqual) {
        OldLog log = new OldLog(16).inTurn(20, 100, areEqual);

        assertThat(log.objectionTo(DEFAULT)).contains("would apply 80 writes");
        assertThat(log.objectionTo(16)).isNull();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void exactlyThoseLimitsAreTakenThatGiveEveryWriteItsOutcome(boolean areEqual) {
        for (int seed = 0; seed < 60; seed++) {
            Rng random = new Rng(seed);
            int limit = 1 + random.below(24);
            int clients = 2 + random.below(30);
            OldLog log = new OldLog(limit);
            for (int i = 0; i < 300; i++) {
                log.write(random.below(clients), areEqual ? "x" : "x" + i);
                if (i == 100 && seed % 2 == 0) {
                    log.takeSnapshot();
                }
            }
            for (int other : List.of(1, limit / 2 + 1, limit, limit + 1, 2 * limit, DEFAULT)) {
                assertThat(log.objectionTo(other) == null)
                        .as("seed %d, written under %d, started with %d", seed, limit, other)
                        .isEqualTo(log.outcomesUnder(other).equals(log.outcomesUnder(limit)));
            }
        }
    }

    @Test
    void aClientThatDiedBeforeItCouldResendIsNoObjection() {
        OldLog busy = new OldLog(16).inTurn(20, 100, false);
        busy.send(0, "last");
        OldLog quiet = new OldLog(16).inTurn(20, 20, false);
        quiet.takeSnapshot();
        quiet.send(0, "last");

        assertThat(busy.objectionTo(16)).isNull();
        assertThat(quiet.objectionTo(16)).isNull();
        assertThat(quiet.objectionTo(DEFAULT)).isNull();
    }

    @Test
    void shortLivedClientsWithEqualCommandsAreNotTakenForResends() {
        OldLog log = new OldLog(DEFAULT);
        for (int round = 0; round < 50; round++) {
            for (int client = 0; client < 4; client++) {
                log.open(client);
            }
            for (int client = 0; client < 4; client++) {
                log.send(client, "x");
            }
        }

        assertThat(log.objectionTo(DEFAULT)).isNull();
    }

    @Test
    void restartedMembersWithEqualCommandsAreNotTakenForResends() {
        for (int writes = 3; writes <= 30; writes++) {
            OldLog log = new OldLog(DEFAULT);
            for (int life = 0; life < 10; life++) {
                Arrays.fill(log.sessions, 0);
                log.inTurn(3, writes, true);

                assertThat(log.objectionTo(DEFAULT))
                        .as("%d lives of %d writes", life + 1, writes)
                        .isNull();
            }
        }
    }
}
