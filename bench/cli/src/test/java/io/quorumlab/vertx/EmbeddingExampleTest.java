package io.quorumlab.vertx;

import static org.assertj.core.api.Assertions.assertThat;

import io.quorumlab.api.Bytes;
import io.quorumlab.api.Outcome;
import io.quorumlab.api.StateMachine;
import io.quorumlab.internal.config.Catalog;
import io.quorumlab.internal.vertx.FreePorts;
import io.quorumlab.spi.Protocol;
import java.io.IOException;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Compiles the manual's example, and runs it as three nodes. Only its protocol, ports and folder are replaced. */
@Timeout(120)
class EmbeddingExampleTest {
    private static final String FRAME = """
            import io.quorumlab.api.*;
            import io.quorumlab.vertx.*;
            import java.io.*;
            import java.nio.file.Path;
            import java.util.concurrent.CyclicBarrier;

            $MACHINE

            public class Example {
                public static StateMachine machine() {
                    return new Counter();
                }

                public static Outcome run(String protocol, int id, int[] ports, Path folder, CyclicBarrier all)
                        throws Exception {
                    boolean isNew = true;
                    $NODE
                    return outcome;
                }
            }
            """;

    private static Method example;

    static List<String> protocols() {
        return Catalog.discover(EmbeddingExampleTest.class.getClassLoader()).protocols().stream()
                .map(Protocol::name)
                .toList();
    }

    @BeforeAll
    static void compile(@TempDir Path classes) throws IOException, ReflectiveOperationException {
        String manual = Files.readString(Path.of("../../docs/embedding.md"));
        String node = codeUnder("A node", manual)
                .replace("\"raft\"", "protocol")
                .replaceAll("\\b700(\\d)\\b", "ports[$1 - 1]")
                .replace("Path.of(", "folder.resolve(")
                // A node that closed at once would take the others' quorum with it.
                .replace("member.close()", "all.await(); member.close()");
        String text =
                FRAME.replace("$MACHINE", codeUnder("A state machine", manual)).replace("$NODE", node);
        Path source = Files.writeString(classes.resolve("Example.java"), text);

        assertThat(ToolProvider.getSystemJavaCompiler().run(null, null, null, "-proc:none", source.toString()))
                .isZero();

        ClassLoader loader = new URLClassLoader(new URL[] {classes.toUri().toURL()});
        example = loader.loadClass("Example")
                .getMethod("run", String.class, int.class, int[].class, Path.class, CyclicBarrier.class);
    }

    @ParameterizedTest
    @MethodSource("protocols")
    void threeNodesEachAddFive(String protocol, @TempDir Path folder) throws Exception {
        int[] ports = {FreePorts.next(), FreePorts.next(), FreePorts.next()};
        CyclicBarrier all = new CyclicBarrier(3);
        List<Callable<Object>> nodes = IntStream.rangeClosed(1, 3)
                .<Callable<Object>>mapToObj(id -> () -> example.invoke(null, protocol, id, ports, folder, all))
                .toList();
        ExecutorService threads = Executors.newCachedThreadPool();

        try {
            assertThat(threads.invokeAll(nodes))
                    .extracting(Future::get)
                    .containsExactlyInAnyOrder(done("5"), done("10"), done("15"));
        } finally {
            threads.shutdownNow();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"five", "", "1.5", "9223372036854775807", "99999999999999999999"})
    void theCounterAnswersABadCommandAndKeepsItsTotal(String command) throws ReflectiveOperationException {
        StateMachine counter =
                (StateMachine) example.getDeclaringClass().getMethod("machine").invoke(null);
        counter.apply(Bytes.utf8("5"));

        assertThat(counter.apply(Bytes.utf8(command)).asUtf8()).startsWith("error");
        assertThat(counter.query(Bytes.utf8(command))).isEqualTo(Bytes.utf8("5"));
    }

    private static Outcome done(String total) {
        return new Outcome.Done(Bytes.utf8(total));
    }

    private static String codeUnder(String heading, String manual) {
        assertThat(manual).contains("## " + heading + "\n");
        int start = manual.indexOf("```java\n", manual.indexOf("## " + heading + "\n")) + "```java\n".length();
        return manual.substring(start, manual.indexOf("```", start));
    }
}
