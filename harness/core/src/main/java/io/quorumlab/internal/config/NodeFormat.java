package io.quorumlab.internal.config;

import io.quorumlab.api.Batching;
import io.quorumlab.api.Limits;
import io.quorumlab.api.Nodes;
import io.quorumlab.api.SnapshotPolicy;
import io.quorumlab.spi.Options;
import io.quorumlab.spi.Protocol;
import io.quorumlab.spi.Settings;

/** The sections that configure a node, which read the same in an experiment and in a cluster file. */
public final class NodeFormat {
    public static final long MIN_HEARTBEAT_NANOS = 1_000;

    private static final int MAX_BYTES = 1 << 30;

    private NodeFormat() {}

    /** The id in a name such as {@code n2}, which must be in the {@link Nodes} set {@code known}. */
    public static int node(Value name, long known) {
        return new NodeNames(known).node(name);
    }

    /** The {@link Nodes} set of one name or a list of them, all in {@code known}. */
    public static long nodes(Value names, long known) {
        return new NodeNames(known).nodes(names);
    }

    public static Settings.Timing timing(Mapping section) {
        Mapping given = section.only("election", "heartbeat");
        Settings.Timing usual = Settings.Timing.DEFAULT;
        Units.Range election = given.get(
                "election", Units::range, new Units.Range(usual.electionMinNanos(), usual.electionMaxNanos()));
        long heartbeatNanos =
                given.get("heartbeat", value -> Units.nanos(value, MIN_HEARTBEAT_NANOS), usual.heartbeatNanos());
        if (heartbeatNanos >= election.minNanos()) {
            throw given.placeOf("heartbeat", "election")
                    .mistake(
                            "the heartbeat, " + Units.formatNanos(heartbeatNanos)
                                    + ", is not shorter than the lowest election timeout, "
                                    + Units.formatNanos(election.minNanos()),
                            "Lower timing.heartbeat or raise timing.election.");
        }
        return new Settings.Timing(election.minNanos(), election.maxNanos(), heartbeatNanos);
    }

    public static Settings.Window window(Mapping section) {
        Mapping given = section.only("entries", "bytes", "message-entries", "message-bytes");
        Settings.Window usual = Settings.Window.DEFAULT;
        return new Settings.Window(
                given.get("entries", NodeFormat::count, usual.entries()),
                given.get("bytes", NodeFormat::size, usual.bytes()),
                given.get("message-entries", NodeFormat::count, usual.messageEntries()),
                given.get("message-bytes", NodeFormat::size, usual.messageBytes()));
    }

    public static Settings.Lease lease(Mapping section) {
        Mapping given = section.only("length", "max-drift");
        double maxDrift = given.get("max-drift", Units::share, Settings.Lease.OFF.maxDrift());
        if (maxDrift == 1) {
            throw given.require("max-drift").mistake("no lease outlasts that drift", "Give less than 100%.");
        }
        return new Settings.Lease(given.get("length", Units::nanos, Settings.Lease.OFF.promiseNanos()), maxDrift);
    }

    /** Checks the options of every protocol, so that a mistake shows whichever of them runs. */
    public static Options options(Mapping section, Protocol<?> running, Catalog catalog) {
        Options options = Options.DEFAULTS;
        for (Mapping.Field field : section.fields()) {
            if (Names.same(field.key().text(), running.name())) {
                options = OptionFormat.read(field.value().mapping(), running);
            } else {
                Protocol<?> other = catalog.protocol(field.key());
                OptionFormat.read(field.value().mapping(), other);
            }
        }
        return options;
    }

    public static Batching batching(Mapping section) {
        Mapping given = section.only("commands", "bytes");
        return new Batching(
                given.get("commands", NodeFormat::count, Batching.DEFAULT.commands()),
                given.get("bytes", NodeFormat::size, Batching.DEFAULT.bytes()));
    }

    public static SnapshotPolicy snapshots(Mapping section) {
        Mapping given = section.only("every", "bytes", "chunk");
        SnapshotPolicy usual = SnapshotPolicy.DEFAULT;
        return new SnapshotPolicy(
                given.get("every", value -> Units.whole(value, 1, Long.MAX_VALUE), usual.everyEntries()),
                given.get("bytes", NodeFormat::largeSize, usual.everyBytes()),
                given.get("chunk", NodeFormat::size, usual.chunkBytes()));
    }

    public static Limits limits(Mapping section) {
        Mapping given =
                section.only("command-size", "waiting-requests", "waiting-bytes", "sessions", "segment-size", "quota");
        Limits usual = Limits.DEFAULT;
        return new Limits(
                given.get("command-size", NodeFormat::size, usual.commandBytes()),
                given.get("waiting-requests", NodeFormat::count, usual.waitingRequests()),
                given.get("waiting-bytes", NodeFormat::largeSize, usual.waitingBytes()),
                given.get("sessions", NodeFormat::count, usual.sessions()),
                given.get("segment-size", NodeFormat::size, usual.segmentBytes()),
                given.get("quota", NodeFormat::largeSize, usual.quotaBytes()));
    }

    private static int count(Value value) {
        return Units.count(value, 1, Integer.MAX_VALUE);
    }

    private static int size(Value value) {
        return (int) Units.bytes(value, 1, MAX_BYTES);
    }

    private static long largeSize(Value value) {
        return Units.bytes(value, 1, Long.MAX_VALUE);
    }
}
