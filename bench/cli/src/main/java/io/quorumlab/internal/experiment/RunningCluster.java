package io.quorumlab.internal.experiment;

import io.quorumlab.api.Nodes;
import io.quorumlab.internal.config.Catalog;
import io.quorumlab.internal.config.Mapping;
import io.quorumlab.internal.config.Names;
import io.quorumlab.internal.config.Units;
import io.quorumlab.internal.config.Value;
import io.quorumlab.internal.rig.RemoteRuntime;
import io.quorumlab.internal.spec.NetworkSpec;
import io.quorumlab.internal.spec.TrialSpec;
import io.quorumlab.internal.spec.file.SpecWriter;
import io.quorumlab.internal.trial.run.TrialRuntime;
import io.quorumlab.vertx.ClusterFile;
import java.util.List;
import java.util.Optional;

/** What the key {@code cluster} names: a cluster that is already running, and that an experiment only sends load to. */
record RunningCluster(Value name, ClusterFile file) {
    static final String KEY = "cluster";

    /** The keys that say nothing about nodes, networks or faults. */
    private static final List<String> OWN_KEYS = List.of(
            "name",
            "title",
            "description",
            "headline",
            KEY,
            "trials",
            "seed",
            "duration",
            "warmup",
            "workload",
            "sweep");

    static Optional<RunningCluster> named(Mapping document, Catalog catalog) {
        return document.find(KEY)
                .map(name -> new RunningCluster(
                        name, ClusterFile.read(Units.path(name), catalog.protocols(), catalog.applications())));
    }

    TrialRuntime runtime() {
        return new RemoteRuntime(file);
    }

    /** The experiment with the cluster's own settings filled in. It may not give any itself, as they would do nothing. */
    Mapping complete(Mapping document) {
        for (Mapping.Field field : document.fields()) {
            if (!isOwn(field)) {
                throw field.value()
                        .mistake(
                                "'" + field.key().text() + "' can't be applied to a cluster that is already running",
                                "Remove it, or remove '" + KEY + "'.");
            }
        }
        TrialSpec settings = TrialSpec.builder()
                .nodes(Nodes.count(file.founders()))
                .network(NetworkSpec.fixed(0))
                .timing(file.settings().timing())
                .options(file.settings().options())
                .limits(file.limits())
                .build();
        Mapping workload = Mapping.EMPTY.with("application", file.application().name());
        return SpecWriter.changes(settings, file.protocol())
                .with("protocols", file.protocol().name())
                .withAll(document)
                .with("workload", workload.withAll(document.section("workload")));
    }

    /** Takes out again what {@link #complete} and the defaults have filled in. */
    Mapping trim(Mapping filled) {
        return new Mapping(
                        filled.fields().stream().filter(RunningCluster::isOwn).toList(), filled.place())
                .with(KEY, name);
    }

    private static boolean isOwn(Mapping.Field field) {
        return OWN_KEYS.stream().anyMatch(key -> Names.same(key, field.key().text()));
    }
}
