package io.quorumlab.internal.report;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Objects;

/** Builds markup. Every text and attribute value is escaped here, so users' names stay text. */
final class Html {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final String TITLE_END = " - Quorumlab";

    private final StringBuilder out = new StringBuilder();
    private final ArrayDeque<String> open = new ArrayDeque<>();

    /** @param attributes names and values in turn */
    Html open(String tag, String... attributes) {
        out.append('<').append(tag);
        for (int at = 0; at < attributes.length; at += 2) {
            out.append(' ').append(attributes[at]).append("=\"");
            text(attributes[at + 1]);
            out.append('"');
        }
        out.append('>');
        open.push(tag);
        return this;
    }

    Html close() {
        out.append("</").append(open.pop()).append('>');
        return this;
    }

    Html element(String tag, String text, String... attributes) {
        return open(tag, attributes).text(text).close();
    }

    Html text(String text) {
        out.append(text.replace("&", "&amp;")
                .replace("<", "&lt;")
                .replace(">", "&gt;")
                .replace("\"", "&quot;"));
        return this;
    }

    Html blocks(List<? extends Block> blocks) {
        blocks.forEach(block -> {
            block.render(this);
            out.append('\n');
        });
        return this;
    }

    /** A value for a script to read, as JSON in which nothing can end the element. */
    Html data(Object value) {
        try {
            open("script", "type", "application/json");
            out.append(JSON.writeValueAsString(value).replace("<", "\\u003c"));
            return close();
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** A link that saves {@code content} as a file. */
    Html download(String label, String fileName, String mediaType, String content) {
        String encoded = Base64.getEncoder().encodeToString(content.getBytes(StandardCharsets.UTF_8));
        return element(
                "a", label, "download", fileName, "href", "data:" + mediaType + ";charset=utf-8;base64," + encoded);
    }

    String markup() {
        return out.toString();
    }

    /** A whole page with this as its body, and the named resources inlined. Its policy forbids any request. */
    String page(String title, List<String> styles, List<String> scripts) throws IOException {
        StringBuilder page = new StringBuilder("""
                <!doctype html>
                <html lang="en"><head><meta charset="utf-8">
                <meta name="viewport" content="width=device-width, initial-scale=1">
                <meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data:">
                <link rel="icon" href="data:,">
                """);
        page.append(title(title));
        for (String style : styles) {
            page.append("\n<style>\n").append(resource(style)).append("</style>");
        }
        page.append("</head>\n<body>").append(out);
        for (String script : scripts) {
            page.append("\n<script>\n").append(resource(script)).append("</script>");
        }
        return page.append("</body></html>\n").toString();
    }

    static String title(String title) {
        return new Html().element("title", title + TITLE_END).markup();
    }

    /** Whether {@link #page} made this file. */
    static boolean isPage(Path file) throws IOException {
        return OutputFiles.head(file).contains(TITLE_END + "</title>\n<style>");
    }

    /** Text that is fit for a file name or an anchor. */
    static String slug(String text) {
        return text.toLowerCase(Locale.ROOT).replaceAll("[^\\p{L}\\p{N}]+", "-").replaceAll("^-|-$", "");
    }

    private static String resource(String name) throws IOException {
        try (InputStream in = Objects.requireNonNull(Html.class.getResourceAsStream(name), name)) {
            return new String(in.readAllBytes(), StandardCharsets.UTF_8);
        }
    }
}
