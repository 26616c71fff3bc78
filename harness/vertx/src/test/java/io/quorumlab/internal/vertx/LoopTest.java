package io.quorumlab.internal.vertx;

import static org.assertj.core.api.Assertions.assertThat;

import io.vertx.core.Vertx;
import io.vertx.junit5.VertxExtension;
import io.vertx.junit5.VertxTestContext;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(VertxExtension.class)
class LoopTest {
    @Test
    void actionsRunByTimeThenByOrderAndNeverEarly(Vertx vertx, VertxTestContext test) {
        Loop loop = new Loop(vertx.getOrCreateContext());
        List<String> ran = new ArrayList<>();
        loop.execute(() -> {
            long start = loop.now();
            loop.at(
                    start + 9_000_000,
                    () -> test.verify(() -> {
                        assertThat(ran).containsExactly("0a", "0b", "2a", "2b", "5a", "5b");
                        test.completeNow();
                    }));
            for (String round : List.of("a", "b")) {
                for (long millis : new long[] {2, 5, 0}) {
                    long due = start + millis * 1_000_000;
                    loop.at(due, () -> ran.add(loop.now() < due ? "early" : millis + round));
                }
            }
        });
    }
}
