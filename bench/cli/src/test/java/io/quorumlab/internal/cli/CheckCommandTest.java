package io.quorumlab.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CheckCommandTest {
    private static final String WRITE_THEN_READ = """
            {:process 0, :type :invoke, :f :write, :value 1}
            {:process 0, :type :ok, :f :write, :value 1}
            {:process 1, :type :invoke, :f :read, :value nil}
            {:process 1, :type :ok, :f :read, :value RESULT}
            """;

    @TempDir
    Path folder;

    private final StringWriter out = new StringWriter();
    private final StringWriter err = new StringWriter();

    @Test
    void aGoodHistoryExitsZeroWithOneLine() throws IOException {
        String good = reading("1");
        assertThat(run("check", good)).isZero();
        assertThat(out.toString().lines()).containsExactly(good + "\tlinearizable");
        assertThat(err.toString()).isEmpty();
    }

    @Test
    void aViolationExitsOneAndIsExplainedOnStandardError() throws IOException {
        String stale = reading("nil");
        String good = reading("1");
        assertThat(run("check", stale, good, "--model", "register")).isOne();
        assertThat(out.toString().lines()).containsExactly(stale + "\tnot-linearizable", good + "\tlinearizable");
        assertThat(err.toString()).contains(stale, "lines 1..2", "lines 3..4", "get returned nil");
    }

    @Test
    void aMalformedFileExitsTwoWithItsLineAndTheRestAreStillChecked() throws IOException {
        String broken = reading("]");
        String stale = reading("nil");
        assertThat(run("check", broken, stale)).isEqualTo(2);
        assertThat(out.toString().lines()).containsExactly(stale + "\tnot-linearizable");
        assertThat(err.toString()).contains(broken + ":4: ").doesNotContain("Exception");
    }

    @Test
    void runningOutOfTimeIsNoPass() throws IOException {
        String good = reading("1");
        assertThat(run("check", "--time", "0s", good)).isEqualTo(3);
        assertThat(out.toString().lines()).containsExactly(good + "\tunknown");
        assertThat(err.toString()).contains("ran out of time");
    }

    @Test
    void aLogWithoutOperationsGetsNoVerdict() throws IOException {
        assertThat(run("check", file("INFO  jepsen.core - Test crashed"))).isEqualTo(2);
        assertThat(out.toString()).isEmpty();
        assertThat(err.toString()).contains("no operations");
    }

    @Test
    void aHistoryInWhichNothingSucceededGetsAWarning() throws IOException {
        assertThat(run("check", file("0 :invoke :read nil\n0 :fail :read nil"))).isZero();
        assertThat(run("check", file("{:process :nemesis, :type :info, :f :kill}")))
                .isZero();
        assertThat(err.toString().lines()).hasSize(2).allMatch(line -> line.contains("nothing to check"));
    }

    @Test
    void theInitialValueIsEdn() throws IOException {
        String file = file("0 :invoke :read nil\n0 :ok :read -1");
        assertThat(run("check", "--initial", "-1", file)).isZero();
        assertThat(run("check", "--initial", "\"-1\"", file)).isOne();
        assertThat(err.toString()).contains("No operation writes -1, and the initial value is \"-1\".");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "0 1", "[0]", "\"open", "null"})
    void aBadInitialValueExitsTwo(String initial) throws IOException {
        assertThat(run("check", "--initial", initial, reading("1"))).isEqualTo(2);
        assertThat(err.toString()).startsWith("quorumlab: --initial: ");
    }

    @Test
    void badArgumentsExitTwo() throws IOException {
        assertThat(run("check")).isEqualTo(2);
        assertThat(run("check", file(""))).isEqualTo(2);
        assertThat(run("check", folder.toString())).isEqualTo(2);
        assertThat(run("check", folder.resolve("missing").toString())).isEqualTo(2);
        assertThat(run("check", reading("1"), "--model", "kv")).isEqualTo(2);
        assertThat(run("check", reading("1"), "--model", "queue")).isEqualTo(2);
        assertThat(run("check", reading("1"), "--memory", "lots")).isEqualTo(2);
        assertThat(out.toString()).isEmpty();
    }

    private String reading(String result) throws IOException {
        return file(WRITE_THEN_READ.replace("RESULT", result));
    }

    private String file(String text) throws IOException {
        return Files.writeString(Files.createTempFile(folder, "history", ".edn"), text)
                .toString();
    }

    private int run(String... args) {
        return Main.execute(new PrintWriter(out), new PrintWriter(err), args);
    }
}
