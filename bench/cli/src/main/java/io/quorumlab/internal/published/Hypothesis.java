package io.quorumlab.internal.published;

import io.quorumlab.internal.stats.Results;
import io.quorumlab.spi.Metric;
import java.util.Optional;

/**
 * A claim made in words, put as the ratio of two of our numbers. It is no gate: finding it false is a result.
 *
 * @param measure what the two numbers are
 * @param atLeast with {@code atMost}, which is 0 for no bound, the ratios that bear the claim out
 */
public record Hypothesis(
        String claim,
        String measure,
        String experiment,
        Metric metric,
        Estimator estimator,
        RowName of,
        RowName over,
        double atLeast,
        double atMost) {

    /** The two numbers. */
    public record Evidence(double of, double over) {
        public double ratio() {
            return of / over;
        }
    }

    /** Empty if either was not measured. */
    public Optional<Evidence> evidence(Results results) {
        return value(of, results)
                .flatMap(top ->
                        value(over, results).filter(bottom -> bottom > 0).map(bottom -> new Evidence(top, bottom)));
    }

    public boolean isBorneOutBy(Evidence evidence) {
        return evidence.ratio() >= atLeast && (atMost == 0 || evidence.ratio() <= atMost);
    }

    private Optional<Double> value(RowName entry, Results results) {
        return entry.find(experiment, results)
                .map(row -> estimator.of(row, metric).value());
    }
}
