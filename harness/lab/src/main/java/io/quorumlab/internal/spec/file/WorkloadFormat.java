package io.quorumlab.internal.spec.file;

import io.quorumlab.api.Nodes;
import io.quorumlab.api.ReadMode;
import io.quorumlab.internal.config.Catalog;
import io.quorumlab.internal.config.Mapping;
import io.quorumlab.internal.config.Names;
import io.quorumlab.internal.config.OptionFormat;
import io.quorumlab.internal.config.Units;
import io.quorumlab.internal.config.Value;
import io.quorumlab.internal.kv.KvApplication;
import io.quorumlab.internal.spec.WorkloadSpec;
import io.quorumlab.spi.Application;
import io.quorumlab.spi.Workload;
import java.util.List;
import java.util.OptionalDouble;

/** The {@code workload} section. */
final class WorkloadFormat {
    private static final int MAX_RATE = 10_000_000;
    static final int MAX_OUTSTANDING = 100_000;
    private static final int MAX_CLIENTS = 4_096;
    private static final int MAX_KEYS = 10_000_000;
    private static final int MAX_VALUE_BYTES = 64 << 20;
    private static final double MAX_SKEW = 10;
    private static final String YCSB_SKEW = "ycsb";

    private static final Application KEY_VALUE = new KvApplication();

    private static final List<String> KEYS = List.of(
            "application",
            "options",
            "rate",
            "outstanding",
            "clients",
            "beside",
            "reads",
            "appends",
            "compare-and-sets",
            "deletes",
            "read-modify-writes",
            "keys",
            "distribution",
            "skew",
            "value-size",
            "read-mode",
            "follower-reads",
            "retry-after",
            "deadline",
            "give-up");

    private WorkloadFormat() {}

    private enum Distribution {
        UNIFORM,
        ZIPFIAN
    }

    static WorkloadSpec read(Mapping section, long nodes, Catalog catalog) {
        Mapping given = section.only(KEYS).either("rate", "outstanding");
        WorkloadSpec usual = WorkloadSpec.DEFAULT;
        Application application = given.get("application", name -> application(name, catalog), KEY_VALUE);
        return new WorkloadSpec(
                application.name(),
                new WorkloadSpec.ApplicationOptions(
                        application.options(),
                        OptionFormat.read(given.section("options"), application.name(), application.options())),
                load(given),
                given.get("clients", value -> Units.count(value, 1, MAX_CLIENTS), usual.clients()),
                given.get("beside", new TargetFormat(nodes, false)::nodeOrNone, usual.beside()),
                mix(given),
                keys(given),
                given.get("value-size", value -> (int) Units.bytes(value, 0, MAX_VALUE_BYTES), usual.valueBytes()),
                given.get("read-mode", value -> value.choice(ReadMode.class), usual.readMode()),
                given.get("follower-reads", Units::flag, usual.followerReads()),
                given.get("retry-after", Units::positiveNanos, usual.retryAfterNanos()),
                given.get("deadline", Units::positiveNanos, usual.deadlineNanos()),
                given.get("give-up", Units::nanos, usual.giveUpNanos()));
    }

    static Mapping write(WorkloadSpec workload) {
        Mapping load = workload.load() instanceof WorkloadSpec.OpenLoop open
                ? Mapping.EMPTY.with("rate", Units.formatDecimal(open.perSecond()))
                : Mapping.EMPTY.with("outstanding", ((WorkloadSpec.ClosedLoop) workload.load()).outstanding());
        Workload.Mix mix = workload.mix();
        WorkloadSpec.ApplicationOptions options = workload.own();
        Mapping named = load.with("application", workload.application());
        return (options.declared().isEmpty()
                        ? named
                        : named.with("options", OptionFormat.write(options.values(), options.declared())))
                .with("clients", workload.clients())
                .with("beside", Nodes.name(workload.beside()))
                .with("reads", Units.formatShare(mix.reads()))
                .with("appends", Units.formatShare(mix.appends()))
                .with("compare-and-sets", Units.formatShare(mix.compareAndSets()))
                .with("deletes", Units.formatShare(mix.deletes()))
                .with("read-modify-writes", Units.formatShare(mix.readModifyWrites()))
                .withAll(write(workload.keys()))
                .with("value-size", Units.formatBytes(workload.valueBytes()))
                .with("read-mode", Names.of(workload.readMode()))
                .with("follower-reads", Boolean.toString(workload.followerReads()))
                .with("retry-after", Units.formatNanos(workload.retryAfterNanos()))
                .with("deadline", Units.formatNanos(workload.deadlineNanos()))
                .with("give-up", Units.formatNanos(workload.giveUpNanos()));
    }

    /** Zipfian keys always state their skew: a saved failure that states none means the first release's, 0.99. */
    private static Mapping write(Workload.Keys keys) {
        Mapping written = Mapping.EMPTY
                .with("keys", keys.count())
                .with("distribution", Names.of(keys.zipfian() ? Distribution.ZIPFIAN : Distribution.UNIFORM));
        OptionalDouble skew = keys.skew();
        return keys.zipfian()
                ? written.with("skew", skew.isPresent() ? Units.formatDecimal(skew.getAsDouble()) : YCSB_SKEW)
                : written;
    }

    private static Workload.Keys keys(Mapping given) {
        Workload.Keys usual = WorkloadSpec.DEFAULT.keys();
        int count = given.get("keys", value -> Units.count(value, 1, MAX_KEYS), usual.count());
        boolean zipfian = given.get(
                "distribution", value -> value.choice(Distribution.class) == Distribution.ZIPFIAN, usual.zipfian());
        OptionalDouble skew = given.get("skew", WorkloadFormat::skew, usual.skew());
        if (!zipfian && given.has("skew") && !given.isOverriding("distribution")) {
            throw given.require("skew").mistake("uniform keys have no skew", "Add 'distribution: zipfian'.");
        }
        return new Workload.Keys(count, zipfian, zipfian ? skew : OptionalDouble.empty());
    }

    private static OptionalDouble skew(Value value) {
        return Names.same(value.text(), YCSB_SKEW)
                ? OptionalDouble.empty()
                : OptionalDouble.of(Units.decimal(value, "", 0, MAX_SKEW));
    }

    private static Application application(Value name, Catalog catalog) {
        return Names.same(name.text(), KEY_VALUE.name()) ? KEY_VALUE : catalog.application(name);
    }

    private static WorkloadSpec.Load load(Mapping given) {
        if (given.has("outstanding")) {
            return new WorkloadSpec.ClosedLoop(Units.count(given.require("outstanding"), 1, MAX_OUTSTANDING));
        }
        return given.get(
                "rate",
                rate -> new WorkloadSpec.OpenLoop(Units.decimal(rate, "/s", 0, MAX_RATE)),
                WorkloadSpec.DEFAULT.load());
    }

    private static Workload.Mix mix(Mapping given) {
        try {
            return new Workload.Mix(
                    given.get("reads", Units::share, 0.0),
                    given.get("appends", Units::share, 0.0),
                    given.get("compare-and-sets", Units::share, 0.0),
                    given.get("deletes", Units::share, 0.0),
                    given.get("read-modify-writes", Units::share, 0.0));
        } catch (IllegalArgumentException e) {
            throw given.mistake(String.valueOf(e.getMessage()), "Lower them; what is left over are puts.");
        }
    }
}
