package io.quorumlab.internal.grid;

import static org.assertj.core.api.Assertions.assertThat;

import io.quorumlab.internal.worker.Build;
import io.quorumlab.internal.worker.Endpoint;
import io.quorumlab.internal.worker.Grid;
import java.net.InetAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class DispatcherTest {
    private static final int SLOTS = Dispatcher.SLOTS_PER_THREAD;

    private final List<Dispatcher.Attempt> sent = new ArrayList<>();
    private final List<String> notes = new ArrayList<>();
    private final Dispatcher dispatcher = new Dispatcher(sent::add, notes::add);
    private final WorkerInfo small = peer(1, 1);
    private final WorkerInfo large = peer(2, 3);

    @Test
    void aWorkerHoldsJobsInProportionToItsThreadsAndAReplyBringsItTheNext() {
        dispatcher.onMembers(List.of(small, large));
        submit(dispatcher, 100);

        assertThat(sent).filteredOn(attempt -> attempt.peer().equals(small)).hasSize(SLOTS);
        assertThat(sent).filteredOn(attempt -> attempt.peer().equals(large)).hasSize(3 * SLOTS);

        dispatcher.onReply(sent.get(0), "done");
        assertThat(sent).hasSize(4 * SLOTS + 1).last().returns(small, Dispatcher.Attempt::peer);
    }

    @Test
    void theJobsOfAWorkerThatLeavesGoFirstAndItsLateReplyIsIgnored() {
        dispatcher.onMembers(List.of(small));
        List<CompletableFuture<Grid.Answer>> answers = submit(dispatcher, 100);
        dispatcher.onMembers(List.of(large));
        dispatcher.onReply(sent.get(0), "late");
        dispatcher.onReply(sent.get(SLOTS), "again");

        assertThat(answers.get(0)).isCompletedWithValue(new Grid.Answer(large.endpoint(), "again"));
        assertThat(notes).singleElement().asString().contains("lost the worker " + small.endpoint());
    }

    @Test
    void aWorkerThatFailsRestsUntilTheNextRollCall() {
        dispatcher.onMembers(List.of(small));
        submit(dispatcher, 1);
        dispatcher.onFailure(sent.get(0));
        assertThat(sent).hasSize(1);

        dispatcher.onMembers(List.of(small));
        assertThat(sent).extracting(Dispatcher.Attempt::job).containsExactly("0", "0");
    }

    @Test
    void anAbandonedGridFailsJobsThatAreSentWaitingOrYetToCome() {
        dispatcher.onMembers(List.of(small));
        List<CompletableFuture<Grid.Answer>> answers = new ArrayList<>(submit(dispatcher, SLOTS + 1));
        dispatcher.abandon("gone");
        answers.addAll(submit(dispatcher, 1));

        assertThat(answers).allMatch(CompletableFuture::isCompletedExceptionally);
    }

    @Property(tries = 200, seed = "1")
    void whateverWorkersDoEachJobEndsWithItsOwnReply(@ForAll long seed) {
        Random random = new Random(seed);
        List<WorkerInfo> all = List.of(small, large, peer(3, 2));
        List<Dispatcher.Attempt> open = new ArrayList<>();
        Dispatcher tried = new Dispatcher(open::add, note -> {});
        List<CompletableFuture<Grid.Answer>> answers = submit(tried, 60);
        for (int step = 0; step < 100; step++) {
            if (open.isEmpty() || random.nextInt(8) == 0) {
                tried.onMembers(
                        all.stream().filter(peer -> random.nextBoolean()).toList());
            } else if (random.nextInt(8) == 0) {
                tried.onFailure(open.remove(random.nextInt(open.size())));
            } else {
                reply(tried, open.remove(random.nextInt(open.size())));
            }
        }
        tried.onMembers(List.of(peer(4, 1)));
        open.removeIf(attempt -> all.contains(attempt.peer()));
        while (!open.isEmpty()) {
            reply(tried, open.remove(0));
        }

        for (int job = 0; job < answers.size(); job++) {
            assertThat(answers.get(job)).isCompleted();
            assertThat(answers.get(job).join().reply()).isEqualTo("ran " + job);
        }
    }

    private static void reply(Dispatcher dispatcher, Dispatcher.Attempt attempt) {
        dispatcher.onReply(attempt, "ran " + attempt.job());
    }

    private static List<CompletableFuture<Grid.Answer>> submit(Dispatcher dispatcher, int jobs) {
        return IntStream.range(0, jobs)
                .mapToObj(job -> {
                    CompletableFuture<Grid.Answer> answer = new CompletableFuture<>();
                    dispatcher.submit(Integer.toString(job), answer);
                    return answer;
                })
                .toList();
    }

    private static WorkerInfo peer(int port, int threads) {
        return new WorkerInfo(
                new UUID(0, port),
                new Endpoint(InetAddress.getLoopbackAddress(), port),
                new Build("", "", ""),
                threads);
    }
}
