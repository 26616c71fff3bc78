package io.quorumlab.internal.cli.experiment;

import io.quorumlab.internal.cli.support.Exit;
import io.quorumlab.internal.cli.support.Subcommand;
import io.quorumlab.internal.config.Value;
import io.quorumlab.internal.experiment.BuiltIns;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Shows the built-in experiments. */
@Command(name = "experiments", description = "List the built-in experiments, or print one to edit.")
public final class ExperimentsCommand extends Subcommand {
    @Parameters(paramLabel = "NAME", arity = "0..1", description = "The one to print.")
    private @Nullable String name;

    @Option(names = "--keys", description = "List the keys and faults of experiments, and the keys of cluster files.")
    private boolean keys;

    @Override
    public Integer call() {
        if (keys) {
            out().print(KeyHelp.text());
            return Exit.FINE;
        }
        if (name != null) {
            out().print(BuiltIns.text(name));
            return Exit.FINE;
        }
        List<String> names = BuiltIns.names();
        int width = names.stream().mapToInt(String::length).max().orElse(0) + 2;
        for (String each : names) {
            String title = BuiltIns.source(each).document().get("title", Value::text, "");
            out().println(each + " ".repeat(width - each.length()) + title);
        }
        return Exit.FINE;
    }
}
