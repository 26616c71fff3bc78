package io.quorumlab.internal.cli;

import io.quorumlab.internal.config.Names;
import io.quorumlab.internal.config.Place;
import io.quorumlab.internal.experiment.BuiltIns;
import io.quorumlab.internal.experiment.Experiment;
import io.quorumlab.internal.published.Gate;
import io.quorumlab.internal.published.Part;
import io.quorumlab.internal.stats.Results;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** Runs the experiments that restate published ones. */
@Command(name = "reproduce", description = "Put our figures beside published ones. Exits 1 if a gate is missed.")
final class ReproduceCommand implements Callable<Integer> {
    @Parameters(paramLabel = "PART", description = "A letter from A to F. Default: all.")
    private List<String> letters = new ArrayList<>();

    @Mixin
    private RunOptions launch = new RunOptions();

    @Spec
    private CommandSpec command = CommandSpec.create();

    @Override
    public Integer call() throws IOException {
        List<Part> chosen = letters.stream()
                .map(letter -> Names.choose(letter, Place.of("reproduce"), "part", Part.all(), Part::letter))
                .toList();
        List<Experiment> experiments = launch.read(Part.all().stream()
                .filter(part -> chosen.isEmpty() || chosen.contains(part))
                .flatMap(part -> part.runs().stream())
                .map(run -> new RunOptions.Request(
                        run.experiment(),
                        BuiltIns.source(run.experiment()).renamed(Part.nameOfRun(run.experiment())),
                        run.set()))
                .toList());
        String again = launch.command(
                Stream.concat(Stream.of("reproduce"), letters.stream()).toArray(String[]::new));
        int parts = chosen.isEmpty()
                ? Part.all().size()
                : (int) chosen.stream().distinct().count();
        return launch.run(experiments, "reproduce", again, command.commandLine(), results -> passes(results, parts));
    }

    private static boolean passes(Results results, int parts) {
        List<Part> measured = Part.in(results);
        return measured.size() == parts
                && measured.stream()
                        .flatMap(part -> part.gates(results).stream())
                        .allMatch(Gate::isMet);
    }
}
