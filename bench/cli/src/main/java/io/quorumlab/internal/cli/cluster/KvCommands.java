package io.quorumlab.internal.cli.cluster;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.quorumlab.api.Bytes;
import io.quorumlab.api.MembershipChange;
import io.quorumlab.api.Nodes;
import io.quorumlab.api.ReadMode;
import io.quorumlab.internal.cli.support.Exit;
import io.quorumlab.internal.cli.support.Plugins;
import io.quorumlab.internal.cli.support.Subcommand;
import io.quorumlab.internal.config.Place;
import io.quorumlab.internal.config.Units;
import io.quorumlab.kv.KvCommand;
import io.quorumlab.vertx.ClusterFile;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.Spec;

/** The client of a running cluster: a method for each subcommand. */
@Command(
        name = "kv",
        description = "Read and write a running cluster's keys, see its nodes, and change its members or leader.",
        synopsisSubcommandLabel = "COMMAND",
        footerHeading = "%n",
        footer = {
            "Exit codes: 0 done, 1 no such key or a failed comparison, 2 bad input, 3 not done or unknown.",
            "Put -- before a key or value that begins with a dash."
        })
public final class KvCommands {
    @Mixin
    private ClusterOption cluster = new ClusterOption();

    @Option(names = "--json", scope = ScopeType.INHERIT, description = "Answer in JSON.")
    private boolean json;

    @Option(
            names = "--timeout",
            paramLabel = "D",
            scope = ScopeType.INHERIT,
            description = "How long to keep trying. Default: 10s.")
    private String timeout = "10s";

    @Mixin
    private Plugins plugins = new Plugins();

    @Spec
    private CommandSpec command = CommandSpec.create();

    @Command(description = "Print a key's value.")
    int get(
            @Parameters(paramLabel = "KEY") String key,
            @Option(
                            names = "--read-mode",
                            paramLabel = "MODE",
                            description = "log, read-index, lease, or local, which may be stale. Default: read-index,"
                                    + " or log if the protocol lacks that.")
                    @Nullable
                    String mode,
            @Option(names = "--to", paramLabel = "FILE", description = "Save the value's bytes there instead.")
                    @Nullable
                    Path to)
            throws IOException {
        KvCommand get = new KvCommand.Get(bytes(key, "KEY"));
        ReadMode chosen =
                mode == null ? null : Subcommand.flag("--read-mode", mode).choice(ReadMode.class);
        return withCluster(remote -> {
            Bytes value = KvCommand.valueOf(remote.read(get, chosen));
            ObjectNode answer = Answers.object().put("key", key).put("found", value != null);
            if (value == null) {
                return refuse(answer, "there is no key '" + key + "'", Exit.NO);
            }
            if (to != null) {
                Files.write(to, value.toArray());
                return print(answer, "OK");
            }
            if (Bytes.utf8(value.asUtf8()).equals(value)) {
                return print(answer.put("value", value.asUtf8()), value.asUtf8());
            }
            if (!json) {
                throw Place.of(key).mistake("the value is not UTF-8 text", "Use --to FILE or --json.");
            }
            return print(answer.put("value_base64", Base64.getEncoder().encodeToString(value.toArray())), "");
        });
    }

    @Command(description = "Set a key.")
    int put(
            @Parameters(paramLabel = "KEY") String key,
            @Parameters(paramLabel = "VALUE", arity = "0..1") @Nullable String value,
            @Option(names = "--from", paramLabel = "FILE", description = "Take the value's bytes from there instead.")
                    @Nullable
                    Path from)
            throws IOException {
        if (value != null && from == null) {
            return withCluster(remote -> write(remote, new KvCommand.Put(bytes(key, "KEY"), bytes(value, "VALUE"))));
        }
        if (value != null || from == null) {
            throw Place.of("kv put").mistake("it needs one value", "Give either VALUE or --from FILE.");
        }
        return withCluster(remote -> {
            try (InputStream in = Files.newInputStream(from)) {
                Bytes content = Bytes.wrap(in.readNBytes(remote.file().limits().commandBytes() + 1));
                return write(remote, new KvCommand.Put(bytes(key, "KEY"), content));
            }
        });
    }

    @Command(description = "Remove a key, if it is there.")
    int delete(@Parameters(paramLabel = "KEY") String key) throws IOException {
        return withCluster(remote -> write(remote, new KvCommand.Delete(bytes(key, "KEY"))));
    }

    @Command(
            description = "Set a key only if it has the expected value.",
            customSynopsis = {"quorumlab kv cas KEY EXPECTED VALUE", "       quorumlab kv cas KEY --absent VALUE"})
    int cas(
            @Parameters(paramLabel = "WORD", hidden = true, arity = "0..*") @Nullable List<String> words,
            @Option(names = "--absent", description = "Expect that there is no such key.") boolean absent)
            throws IOException {
        if (words == null || words.size() != (absent ? 2 : 3)) {
            throw Place.of("kv cas")
                    .mistake("the wrong number of words", "Give KEY EXPECTED VALUE, or KEY --absent VALUE.");
        }
        KvCommand swap = new KvCommand.CompareAndSet(
                bytes(words.get(0), "KEY"),
                absent ? null : bytes(words.get(1), "EXPECTED"),
                bytes(words.get(words.size() - 1), "VALUE"));
        return withCluster(remote -> write(remote, swap));
    }

    @Command(
            description = "Ask each node for its role, leader and indexes. Exits 3 if none of those that answer leads.")
    int status() throws IOException {
        return withCluster(remote -> {
            ClusterStatus status = remote.status();
            print(status.asJson(), status.asText());
            return status.leader().isPresent() ? Exit.FINE : Exit.INCOMPLETE;
        });
    }

    @Command(
            description = {
                "List the members, after changing them if asked to.",
                "To add a node, give it a new id above all others in the cluster file, and start it with --first-boot."
            })
    int members(
            @Option(names = "--add", paramLabel = "NODE", split = ",", description = "Make it a voter, once caught up.")
                    @Nullable
                    List<String> add,
            @Option(names = "--add-learner", paramLabel = "NODE", split = ",", description = "Add it without a vote.")
                    @Nullable
                    List<String> learners,
            @Option(names = "--remove", paramLabel = "NODE", split = ",", description = "Remove it, in the same step.")
                    @Nullable
                    List<String> remove)
            throws IOException {
        return withCluster(remote -> {
            long voters = nodes(add, "--add", remote.file().ids());
            long learning = nodes(learners, "--add-learner", remote.file().ids());
            long leaving = nodes(remove, "--remove", Nodes.upTo(Nodes.MAX_ID));
            if (((voters & learning) | ((voters | learning) & leaving)) != 0) {
                throw Place.of("kv members").mistake("a node is named twice", "Name each under one option.");
            }
            MemberList list = (voters | learning | leaving) == 0
                    ? remote.members()
                    : remote.change(new MembershipChange(voters, learning, leaving));
            return print(list.asJson(), list.asText());
        });
    }

    @Command(description = "Hand the leadership to a voter.")
    int transfer(@Parameters(paramLabel = "NODE") String name) throws IOException {
        return withCluster(remote -> {
            int node = ClusterOption.node(name, "NODE", remote.file().ids());
            remote.transfer(node);
            return print(Answers.object().put("leader", Nodes.name(node)), Nodes.name(node) + " leads");
        });
    }

    @FunctionalInterface
    private interface Action {
        int on(BlockingClient remote) throws IOException;
    }

    private int withCluster(Action action) throws IOException {
        ClusterFile file = cluster.read(plugins);
        long timeoutNanos = Units.positiveNanos(Subcommand.flag("--timeout", timeout));
        try (BlockingClient remote = BlockingClient.open(file, Duration.ofNanos(timeoutNanos))) {
            return action.on(remote);
        } catch (BlockingClient.Failure failure) {
            ObjectNode answer = Answers.object()
                    .put("outcome", failure.isInDoubt() ? "unknown" : "not-done")
                    .put("reason", failure.getMessage());
            String verdict = failure.isInDoubt() ? "unknown, as it may yet take effect: " : "not done: ";
            return refuse(answer, verdict + failure.getMessage(), Exit.INCOMPLETE);
        }
    }

    private int write(BlockingClient remote, KvCommand write) throws IOException {
        boolean tookEffect = KvCommand.tookEffect(remote.submit(write));
        ObjectNode answer = Answers.object().put("key", write.key().asUtf8()).put("ok", tookEffect);
        return tookEffect ? print(answer, "OK") : refuse(answer, "the key is not as expected", Exit.NO);
    }

    private int print(ObjectNode answer, String text) {
        command.commandLine().getOut().println(json ? answer.toString() : text);
        return Exit.FINE;
    }

    private int refuse(ObjectNode answer, String reason, int exit) {
        if (json) {
            print(answer, reason);
        } else {
            command.commandLine().getErr().println("quorumlab: " + reason);
        }
        return exit;
    }

    private static long nodes(@Nullable List<String> names, String option, long known) {
        return names == null
                ? 0
                : Nodes.of(names.stream()
                        .mapToInt(name -> ClusterOption.node(name.strip(), option, known))
                        .toArray());
    }

    /** Java has already replaced what the locale couldn't decode, and that must not be stored. */
    private static Bytes bytes(String text, String what) {
        if (text.indexOf('\ufffd') >= 0) {
            throw Place.of(what).mistake("it is not text in this locale", "Use a UTF-8 locale, or put --from FILE.");
        }
        return Bytes.utf8(text);
    }
}
