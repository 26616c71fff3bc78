package io.quorumlab.internal.cli.experiment;

import io.quorumlab.internal.config.ClusterKeys;
import io.quorumlab.internal.config.Documents;
import io.quorumlab.internal.config.Key;
import io.quorumlab.internal.experiment.ExperimentReader;
import io.quorumlab.internal.spec.file.TrialKeys;
import java.util.List;
import picocli.CommandLine.Help;
import picocli.CommandLine.Help.Column;

/** Prints the declared keys and faults. */
final class KeyHelp {
    private KeyHelp() {}

    static String text() {
        return table("Key of an experiment", "Default", ExperimentReader.KEYS)
                + table("Key of its trials", "Default", TrialKeys.ALL)
                + table("Key of a fault's step", "Default", TrialKeys.STEP)
                + table("Fault", "Takes for", TrialKeys.FAULTS)
                + table("Key of a cluster file", "Default", ClusterKeys.ALL)
                + table("Key of one of its nodes", "Default", ClusterKeys.OF_NODE);
    }

    private static String table(String names, String values, List<Key> keys) {
        Help.TextTable table = Help.TextTable.forColumns(
                Help.defaultColorScheme(Help.Ansi.OFF),
                new Column(31, 0, Column.Overflow.WRAP),
                new Column(14, 1, Column.Overflow.WRAP),
                new Column(65, 0, Column.Overflow.WRAP));
        table.addRowValues(names, values, "Meaning");
        Key.dotted(keys)
                .forEach(key -> table.addRowValues(
                        key.name(), Documents.inline(key.value().get()), key.meaning()));
        return table + System.lineSeparator();
    }
}
