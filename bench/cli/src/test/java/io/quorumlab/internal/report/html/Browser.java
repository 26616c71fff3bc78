package io.quorumlab.internal.report.html;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A page as headless Chromium saw it.
 *
 * @param console what the page logged. Its policy turns any attempt at a request into such a line
 * @param answer what the probe returned
 */
record Browser(List<String> console, String answer) {
    private static final Pattern ANSWER = Pattern.compile("<output>(.*)</output>", Pattern.DOTALL);

    /** Skips the test if there is no browser. */
    static Path find() {
        Optional<Path> found = Pattern.compile(File.pathSeparator)
                .splitAsStream(System.getenv("PATH"))
                .flatMap(folder -> Stream.of("chromium", "chromium-browser", "google-chrome")
                        .map(name -> Path.of(folder, name)))
                .filter(Files::isExecutable)
                .findFirst();
        assumeTrue(found.isPresent(), "Chromium is not on the PATH");
        return found.orElseThrow();
    }

    /** @param probe the body of a function that runs after the page's own scripts */
    static Browser open(Path page, String probe) throws IOException, InterruptedException {
        Path folder = Files.createTempDirectory(page.getParent(), "browser");
        Path probed = Files.writeString(
                folder.resolve("page.html"),
                Files.readString(page)
                        + "<script>document.body.appendChild(document.createElement('out' + 'put')).textContent = (() => {"
                        + probe + "})();</script>");
        List<String> command = new ArrayList<>(List.of(
                find().toString(),
                "--headless",
                "--disable-gpu",
                "--disable-quic",
                "--no-first-run",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-sync",
                "--user-data-dir=" + folder.resolve("profile"),
                "--window-size=1400,900",
                "--enable-logging=stderr",
                "--dump-dom",
                probed.toUri().toString()));
        if (System.getProperty("user.name").equals("root")) {
            command.add(1, "--no-sandbox");
        }
        Process process = new ProcessBuilder(command)
                .redirectOutput(folder.resolve("dom").toFile())
                .redirectError(folder.resolve("log").toFile())
                .start();
        try {
            assertThat(process.waitFor(3, TimeUnit.MINUTES))
                    .as("Chromium ended")
                    .isTrue();
        } finally {
            process.destroyForcibly();
        }
        List<String> log = Files.readAllLines(folder.resolve("log"));
        assertThat(process.exitValue())
                .as("Chromium's exit code, after %s", log)
                .isZero();
        Matcher answer = ANSWER.matcher(Files.readString(folder.resolve("dom")));
        return new Browser(
                log.stream().filter(line -> line.contains(":CONSOLE")).toList(), answer.find() ? answer.group(1) : "");
    }
}
