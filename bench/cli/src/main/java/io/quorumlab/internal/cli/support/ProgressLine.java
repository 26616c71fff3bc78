package io.quorumlab.internal.cli.support;

import me.tongfei.progressbar.ConsoleProgressBarConsumer;
import me.tongfei.progressbar.ProgressBar;
import me.tongfei.progressbar.ProgressBarBuilder;
import me.tongfei.progressbar.ProgressBarStyle;
import org.jspecify.annotations.Nullable;

/** A progress bar on standard error if that is a terminal, and nothing otherwise. Thread-safe. */
public final class ProgressLine implements AutoCloseable {
    private static final int COLUMNS = 79;

    private final @Nullable ProgressBar bar;

    /** @param total the steps to come, or -1 if that is unknown */
    public ProgressLine(String task, long total) {
        // Java can't ask whether standard error is a terminal, so the launcher does.
        bar = Boolean.getBoolean("quorumlab.terminal")
                ? new ProgressBarBuilder()
                        .setTaskName(task)
                        .setInitialMax(total)
                        .setStyle(ProgressBarStyle.ASCII)
                        .setUpdateIntervalMillis(200)
                        .setConsumer(new ConsoleProgressBarConsumer(System.err, COLUMNS))
                        .hideEta()
                        .continuousUpdate()
                        .clearDisplayOnFinish()
                        .build()
                : null;
    }

    /** Shows how many steps are done, and a few words beside the bar. */
    public void show(long done, String note) {
        if (bar != null) {
            bar.stepTo(done).setExtraMessage(note);
        }
    }

    @Override
    public void close() {
        if (bar != null) {
            bar.close();
        }
    }
}
