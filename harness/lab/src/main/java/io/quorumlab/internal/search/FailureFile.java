package io.quorumlab.internal.search;

import io.quorumlab.internal.config.Catalog;
import io.quorumlab.internal.config.Documents;
import io.quorumlab.internal.config.Mapping;
import io.quorumlab.internal.config.Place;
import io.quorumlab.internal.config.Scalar;
import io.quorumlab.internal.config.Sequence;
import io.quorumlab.internal.config.Units;
import io.quorumlab.internal.config.Value;
import io.quorumlab.internal.spec.TrialSpec;
import io.quorumlab.internal.spec.file.FirstRelease;
import io.quorumlab.internal.spec.file.SpecReader;
import io.quorumlab.internal.spec.file.SpecWriter;
import io.quorumlab.internal.trial.TrialPlan;
import io.quorumlab.spi.Application;
import io.quorumlab.spi.Protocol;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A saved failure: an experiment file for one trial of one protocol, which also says what is expected to go wrong.
 *
 * @param expected the rule that the trial broke when it was saved, or null if no check gave a verdict
 */
public record FailureFile(TrialPlan plan, @Nullable String expected) {
    /** Raised when the same file would mean another trial. */
    public static final int FORMAT = 1;

    private static final List<String> HEADER = List.of("format", "name", "protocols", "seed", "trials", "expect");

    public static FailureFile of(FailedTrial failure) {
        return new FailureFile(failure.plan(), failure.violation().rule());
    }

    /**
     * Reads what {@link #text} wrote.
     *
     * @throws InputException for any mistake in it
     */
    public static FailureFile read(Mapping document, Catalog catalog) {
        checkFormat(document);
        Value protocols = document.require("protocols");
        if (protocols.items().size() != 1) {
            throw protocols.mistake("a saved failure is of one protocol", "Name exactly one.");
        }
        Protocol<?> protocol = catalog.protocol(protocols.items().get(0));
        TrialSpec spec = new SpecReader(catalog, HEADER).read(FirstRelease.migrate(document), protocol);
        long seed = Units.whole(document.require("seed"));
        return new FailureFile(
                new TrialPlan(protocol, catalog.application(spec.workload().application()), spec, seed, false),
                expectedBy(document));
    }

    /** Reads the text of a trial of this protocol and application. Mistakes are reported under the name {@code source}. */
    public static FailureFile parse(String text, String source, Protocol<?> protocol, Application application) {
        return read(Documents.parse(text, Place.of(source)), new Catalog(List.of(protocol), List.of(application)));
    }

    /**
     * Accepts any experiment file that states no format, or this one.
     *
     * @throws InputException if it states another
     */
    public static void checkFormat(Mapping document) {
        if (document.get("format", Units::whole, (long) FORMAT) != FORMAT) {
            throw document.require("format")
                    .mistake("this version reads format " + FORMAT + " only", "Use the version that wrote it.");
        }
    }

    /** The rule that an experiment file expects to break, if it names one. */
    public static @Nullable String expectedBy(Mapping document) {
        return document.find("expect").map(Value::text).orElse(null);
    }

    /** YAML, with only what differs from the defaults. */
    public String text() {
        Mapping header = Mapping.EMPTY
                .with("format", FORMAT)
                .with("protocols", Sequence.of(List.of(Scalar.of(plan.protocol().name()))))
                .with("seed", plan.seed())
                .with("trials", 1);
        if (expected != null) {
            header = header.with("expect", expected);
        }
        return Documents.write(header.withAll(SpecWriter.changes(plan.spec(), plan.protocol())));
    }
}
