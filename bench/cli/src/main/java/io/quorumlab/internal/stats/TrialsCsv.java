package io.quorumlab.internal.stats;

import io.quorumlab.internal.check.Violation;
import io.quorumlab.internal.trial.Metric;
import io.quorumlab.internal.trial.Stall;
import java.io.IOException;
import java.io.Writer;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;

/** Writes {@code trials.csv}: a line a trial, with each metric's mean in that trial and its counts. */
final class TrialsCsv {
    private static final MathContext DIGITS = new MathContext(9);

    private final Writer out;

    TrialsCsv(Writer out) throws IOException {
        this.out = out;
        List<String> header = new ArrayList<>(List.of(
                "experiment",
                "protocol",
                "variant",
                "runtime",
                "point",
                "trial",
                "seed",
                "violation",
                "undecided",
                "trace_hash"));
        for (Metric metric : Metric.values()) {
            header.addAll(List.of(metric.key(), metric.key() + "_n", metric.key() + "_censored"));
        }
        header.add("stall_ms");
        out.write(Csv.line(header));
    }

    void write(RowKey key, TrialSummary digest) throws IOException {
        Violation violation = digest.violation();
        List<String> cells = new ArrayList<>(List.of(
                key.experiment(),
                key.protocol(),
                Objects.toString(key.variant(), ""),
                key.runtime(),
                key.pointText(),
                Long.toString(digest.trial()),
                Long.toString(digest.seed()),
                violation == null ? "" : violation.rule(),
                Objects.toString(digest.undecided(), ""),
                HexFormat.of().toHexDigits(digest.traceHash())));
        for (Metric metric : Metric.values()) {
            Values values = digest.metrics().get(metric);
            cells.add(values == null || values.n() == 0 ? "" : plain(values.sum() / values.n()));
            cells.add(values == null ? "" : Long.toString(values.n()));
            cells.add(values == null ? "" : Long.toString(values.censored()));
        }
        Stall stall = digest.stall();
        cells.add(stall == null ? "" : plain(stall.lengthNanos() / 1e6));
        out.write(Csv.line(cells));
    }

    private static String plain(double value) {
        return new BigDecimal(value, DIGITS).stripTrailingZeros().toPlainString();
    }
}
