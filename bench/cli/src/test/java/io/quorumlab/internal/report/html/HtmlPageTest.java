package io.quorumlab.internal.report.html;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HtmlPageTest {
    private static final String TEXT = "run 'a <b>.yaml'";

    @TempDir
    Path folder;

    @Test
    void recognizesItsOwnPageAndKeepsUsersTextAsText() throws IOException {
        String markup = HtmlPage.render(TEXT, Blocks.command(TEXT), List.of("page.css"), List.of());
        assertThat(markup).doesNotContain("<b>");
        assertRecognized(markup);
    }

    @Test
    void recognizesAPageWhoseApostrophesAreNotEscaped() throws IOException {
        assertRecognized("""
                <title>run 'a &lt;b&gt;.yaml' - Quorumlab</title>
                <style></style><pre><code>run other</code></pre><pre><code>run 'a &lt;b&gt;.yaml'</code></pre>
                """);
    }

    private void assertRecognized(String markup) throws IOException {
        Path page = Files.writeString(folder.resolve("page.html"), markup);
        assertThat(HtmlPage.isPage(page)).isTrue();
        assertThat(HtmlPage.hasTitle(page, TEXT)).isTrue();
        assertThat(HtmlPage.hasTitle(page, "run")).isFalse();
        assertThat(ReportPage.isOfCommand(page, TEXT)).isTrue();
        assertThat(ReportPage.isOfCommand(page, "run other")).isFalse();
    }
}
