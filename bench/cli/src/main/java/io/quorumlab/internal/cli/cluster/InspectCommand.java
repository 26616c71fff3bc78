package io.quorumlab.internal.cli.cluster;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.quorumlab.api.Nodes;
import io.quorumlab.internal.cli.support.Exit;
import io.quorumlab.internal.cli.support.Subcommand;
import io.quorumlab.internal.config.Place;
import io.quorumlab.internal.storage.Inspection;
import io.quorumlab.internal.storage.Lineage;
import io.quorumlab.internal.storage.StorageException;
import io.quorumlab.internal.storage.WitnessFile;
import io.quorumlab.internal.vertx.host.FileFolder;
import io.quorumlab.spi.Decoder;
import io.quorumlab.spi.Entry;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Describes and verifies a data folder. */
@Command(
        name = "inspect",
        description = {
            "Describe a stopped node's data folder, and verify its log and snapshot.",
            "Changes nothing. Exits 1 if the folder is damaged or quarantined."
        })
public final class InspectCommand extends Subcommand {
    @Parameters(paramLabel = "DIR", description = "One node's data folder.")
    private Path folder = Path.of("");

    @Option(names = "--json", description = "Answer in JSON.")
    private boolean json;

    @Override
    public Integer call() throws IOException {
        if (Files.isRegularFile(folder)) {
            throw Place.of(folder).mistake("this is a file", "Name the folder that holds it.");
        }
        try {
            Inspection found = FileFolder.inspect(folder)
                    .orElseThrow(() -> Place.of(folder)
                            .mistake("no node's log is here", "Name one node's folder, such as DIR/n1."));
            print(asJson(found), asText(found));
            return quarantine(found) == null ? Exit.FINE : Exit.VIOLATION;
        } catch (StorageException e) {
            if (e.problem() == StorageException.Problem.UNKNOWN_FORMAT) {
                throw Place.of(folder).mistake(String.valueOf(e.getMessage()), "Use the version that wrote it.");
            }
            print(Answers.object().put("sound", false).put("problem", e.getMessage()), "Not sound: " + e.getMessage());
            return Exit.VIOLATION;
        }
    }

    private void print(ObjectNode object, String text) {
        out().println(json ? object.toString() : text);
    }

    private static ObjectNode asJson(Inspection found) {
        NavigableMap<Long, Entry> entries = found.recovered().entries();
        long snapshot = found.recovered().snapshot().index();
        ObjectNode object = Answers.object()
                .put("sound", quarantine(found) == null)
                .put("node", Nodes.name(found.owner().node()))
                .put("cluster", found.owner().cluster())
                .put("protocol", found.owner().protocol())
                .put("format", found.format())
                .put("snapshot_index", snapshot)
                .put("entries", entries.size())
                .put("last_index", entries.isEmpty() ? snapshot : entries.lastKey())
                .put("segments", found.segments())
                .put("torn_tail", found.isTorn());
        found.founders().ifPresent(founders -> object.set("founders", Answers.names(founders)));
        found.application().ifPresent(name -> object.put("application", name));
        found.witness().ifPresent(witness -> addWitness(witness, object));
        return object;
    }

    private static void addWitness(WitnessFile witness, ObjectNode object) {
        object.put("identity", Lineage.name(witness.lineage().folder()))
                .put("boots", witness.lineage().bootCount());
        if (witness.quarantine() != null) {
            object.put("problem", Answers.quarantined(witness.quarantine()));
        }
        ArrayNode peers = object.putArray("peers");
        witness.sightings()
                .forEach((peer, seen) -> peers.addObject()
                        .put("node", Nodes.name(peer))
                        .put("identity", Lineage.name(seen.folder()))
                        .put("boots", seen.boot())
                        .put("synced_groups", seen.groups()));
    }

    private static void addWitness(WitnessFile witness, List<List<String>> rows) {
        Lineage own = witness.lineage();
        rows.add(List.of("identity", Lineage.name(own.folder()) + ", boot " + own.bootCount()));
        witness.sightings()
                .forEach((peer, seen) -> rows.add(List.of(
                        "has seen",
                        Nodes.name(peer) + " as " + Lineage.name(seen.folder()) + ", boot " + seen.boot() + ", with "
                                + seen.groups() + " synced groups")));
    }

    private static @Nullable String quarantine(Inspection found) {
        return found.witness().map(WitnessFile::quarantine).orElse(null);
    }

    private static String asText(Inspection found) {
        NavigableMap<Long, Entry> entries = found.recovered().entries();
        long snapshot = found.recovered().snapshot().index();
        List<List<String>> rows = new ArrayList<>();
        rows.add(List.of("node", Nodes.name(found.owner().node())));
        rows.add(List.of("cluster", found.owner().cluster()));
        rows.add(List.of("protocol", found.owner().protocol()));
        rows.add(List.of("application", found.application().orElse("not recorded")));
        rows.add(List.of("format", Integer.toString(found.format())));
        found.founders().ifPresent(founders -> rows.add(List.of("founders", Nodes.names(founders))));
        rows.add(List.of("snapshot", snapshot == 0 ? "none" : "through index " + snapshot));
        rows.add(List.of("segments", Integer.toString(found.segments())));
        String range = entries.isEmpty() ? "" : ", from index " + entries.firstKey() + " to " + entries.lastKey();
        rows.add(List.of("entries", entries.size() + range));
        entries.forEach((index, entry) -> {
            if (entry.kind() == Entry.Kind.MEMBERSHIP) {
                rows.add(List.of("members", "at index " + index + ", " + new Decoder(entry.payload()).membership()));
            }
        });
        found.witness().ifPresent(witness -> addWitness(witness, rows));
        String quarantine = quarantine(found);
        if (quarantine != null) {
            return Answers.columns(rows) + "\nNot sound: " + Answers.quarantined(quarantine);
        }
        String tear = found.isTorn()
                ? " The last frame is not known to have been synced and is torn, so recovery will drop it."
                : "";
        return Answers.columns(rows) + "\nSound: a node can start from it." + tear;
    }
}
