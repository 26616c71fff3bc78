package io.quorumlab.internal.cli;

import io.quorumlab.internal.config.Value;
import io.quorumlab.internal.experiment.BuiltIns;
import java.io.PrintWriter;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** Shows the built-in experiments. */
@Command(name = "experiments", description = "List the built-in experiments, or print one to edit.")
final class ExperimentsCommand implements Callable<Integer> {
    @Parameters(paramLabel = "NAME", arity = "0..1", description = "The one to print.")
    private @Nullable String name;

    @Spec
    private CommandSpec command = CommandSpec.create();

    @Override
    public Integer call() {
        PrintWriter out = command.commandLine().getOut();
        if (name != null) {
            out.print(BuiltIns.text(name));
            return Exit.FINE;
        }
        List<String> names = BuiltIns.names();
        int width = names.stream().mapToInt(String::length).max().orElse(0) + 2;
        for (String each : names) {
            String title = BuiltIns.source(each).document().get("title", Value::text, "");
            out.println(each + " ".repeat(width - each.length()) + title);
        }
        return Exit.FINE;
    }
}
