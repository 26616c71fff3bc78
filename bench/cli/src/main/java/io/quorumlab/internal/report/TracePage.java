package io.quorumlab.internal.report;

import io.quorumlab.internal.check.Violation;
import io.quorumlab.internal.trial.Stall;
import io.quorumlab.internal.trial.TrialPlan;
import io.quorumlab.internal.trial.TrialResult;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** The trace viewer: one trial as a space-time diagram, in one offline file. */
public final class TracePage {
    private TracePage() {}

    /**
     * Writes the page.
     *
     * @param title names the trial, for example by its protocol and seed
     * @param result of a plan {@link TrialPlan#withTrace with a trace}
     */
    public static void write(String title, TrialResult result, Path file) throws IOException {
        Diagram diagram = DiagramBuilder.of(result.trace(), result.violation());
        Html html = new Html().open("header").element("h1", title);
        html.element(
                "p",
                Words.count(result.trace().size(), "event") + ", "
                        + Words.count(diagram.messages().size(), "message"),
                "class",
                "note");
        html.close().blocks(List.of(verdict(result)));

        html.open("div", "class", "tools");
        button(html, "whole", "Whole trial");
        button(html, "in", "Zoom in");
        button(html, "out", "Zoom out");
        button(html, "previous", "Previous event");
        button(html, "next", "Next event");
        if (result.violation() != null) {
            button(html, "violation", "Go to the violation");
        }
        html.element(
                        "span",
                        "Scroll to zoom, drag to pan, click to choose an instant; arrow keys step.",
                        "class",
                        "note")
                .close();
        html.element("canvas", "", "id", "overview")
                .element("canvas", "", "id", "diagram", "role", "img", "aria-label", "Space-time diagram");
        html.element("div", "", "id", "tip")
                .element("div", "", "id", "kinds")
                .element("p", "", "id", "shown", "class", "note");

        html.open("div", "class", "below")
                .open("section")
                .element("h2", "", "id", "instant")
                .element("div", "", "id", "logs");
        html.open("p", "class", "note key")
                .element("span", "committed", "class", "entry committed")
                .element("span", "synced", "class", "entry")
                .element("span", "not synced", "class", "entry unsynced")
                .element("span", "values differ", "class", "entry differs")
                .text(
                        "A cell gives an entry's stamp and the start of its value's checksum. A node that is down shows what it held when it stopped.")
                .close()
                .close();
        html.open("section")
                .element("h2", "Events")
                .element("div", "", "id", "events")
                .close()
                .close();
        html.open("div", "id", "data").data(diagram).close();
        OutputFiles.replace(
                file,
                html.page(
                        title,
                        List.of("page.css", "trace.css"),
                        List.of("trace-diagram.js", "trace-panels.js", "trace.js")));
    }

    /** Refuses a file that is there and is not a trace page. */
    public static void checkReplaceable(Path file) throws IOException {
        if (OutputFiles.isTaken(file)
                && !(Html.isPage(file) && OutputFiles.head(file).contains("#diagram"))) {
            throw OutputFiles.foreign(file);
        }
    }

    /** Whether a trace page has this title, and so is of the same trial. */
    public static boolean hasTitle(Path file, String title) throws IOException {
        return OutputFiles.head(file).contains(Html.title(title));
    }

    private static Block verdict(TrialResult result) {
        Violation violation = result.violation();
        if (violation != null) {
            return Block.alarm("Violation of " + violation.rule() + " at " + Words.plain(violation.atNanos() / 1e6)
                    + " ms: " + violation.evidence());
        }
        Stall stall = result.stall();
        if (stall != null && result.undecided() == null) {
            return Block.alarm("No check failed, but " + stall.describe() + ".");
        }
        return result.undecided() == null
                ? html -> html.element("p", "No check failed.", "class", "fine")
                : Block.alarm("Undecided: " + result.undecided());
    }

    private static void button(Html html, String id, String label) {
        html.element("button", label, "id", id, "type", "button");
    }
}
