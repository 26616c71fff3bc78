package io.quorumlab.internal.cli;

import io.quorumlab.internal.cli.support.Exit;
import io.quorumlab.internal.cli.support.Subcommand;
import picocli.AutoComplete;
import picocli.CommandLine;
import picocli.CommandLine.Command;

/** Prints the shell completion script, which the archive also holds. */
@Command(name = "completion", description = "Print a script that makes Bash or Zsh complete commands and options.")
final class CompletionCommand extends Subcommand {

    @Override
    public Integer call() {
        CommandLine root = commandLine().getParent();
        out().print(AutoComplete.bash(root.getCommandName(), root));
        return Exit.FINE;
    }
}
