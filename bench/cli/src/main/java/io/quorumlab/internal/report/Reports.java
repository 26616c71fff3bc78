package io.quorumlab.internal.report;

import io.quorumlab.internal.stats.Results;
import io.quorumlab.internal.stats.ResultsFile;
import java.io.IOException;
import java.nio.file.Path;

/** Saves results. Each file appears whole, so a failure leaves the earlier one in place. */
public final class Reports {
    public static final String PAGE = "report.html";

    /** What users type to start Quorumlab, for the commands that are shown to them. The launcher says. */
    public static final String LAUNCHER = System.getProperty("quorumlab.launcher", "./quorumlab");

    private Reports() {}

    /** Writes {@code results.json} and {@code report.html}. */
    public static void write(Results results, Path folder) throws IOException {
        OutputFiles.replace(folder.resolve(ResultsFile.NAME), ResultsFile.text(results));
        draw(results, folder);
    }

    /** Writes {@code report.html} alone. */
    public static void draw(Results results, Path folder) throws IOException {
        OutputFiles.replace(folder.resolve(PAGE), ReportPage.of(results, Microbenchmarks.in(folder)));
    }

    /** The table for the terminal, with its final line end. */
    public static String summary(Results results) {
        return Terminal.summary(results);
    }
}
