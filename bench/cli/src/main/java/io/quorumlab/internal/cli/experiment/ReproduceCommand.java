package io.quorumlab.internal.cli.experiment;

import io.quorumlab.internal.config.Names;
import io.quorumlab.internal.config.Place;
import io.quorumlab.internal.experiment.BuiltIns;
import io.quorumlab.internal.experiment.Experiment;
import io.quorumlab.internal.published.Gate;
import io.quorumlab.internal.published.Part;
import io.quorumlab.internal.report.PublishedTables;
import io.quorumlab.internal.stats.Results;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** Runs the experiments that restate published ones. */
@Command(name = "reproduce", description = "Put our figures beside published ones. Exits 1 if a gate is missed.")
public final class ReproduceCommand extends ExperimentCommand {
    @Parameters(paramLabel = "PART", description = "A letter from A to F. Default: all.")
    private List<String> letters = new ArrayList<>();

    @Override
    public Integer call() throws IOException {

        List<Experiment> experiments = read(parts().stream()
                .flatMap(part -> part.runs().stream())
                .map(run -> new Request(
                        run.experiment(),
                        BuiltIns.source(run.experiment()).renamed(Part.nameOfRun(run.experiment())),
                        run.set()))
                .toList());
        String again =
                command(Stream.concat(Stream.of("reproduce"), letters.stream()).toArray(String[]::new));

        return run(experiments, "reproduce", again);
    }

    private List<Part> parts() {
        List<Part> chosen = letters.stream()
                .map(letter -> Names.choose(letter, Place.of("reproduce"), "part", Part.all(), Part::letter))
                .toList();
        return Part.all().stream()
                .filter(part -> chosen.isEmpty() || chosen.contains(part))
                .toList();
    }

    @Override
    boolean passes(Results results) {
        return Part.in(results).size() == parts().size()
                && PublishedTables.gates(results).stream().allMatch(Gate::isMet);
    }
}
