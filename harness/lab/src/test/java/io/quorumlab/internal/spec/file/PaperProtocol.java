package io.quorumlab.internal.spec.file;

import io.quorumlab.api.Membership;
import io.quorumlab.api.Nodes;
import io.quorumlab.internal.config.Catalog;
import io.quorumlab.spi.Capability;
import io.quorumlab.spi.Codec;
import io.quorumlab.spi.Interval;
import io.quorumlab.spi.LinkModel;
import io.quorumlab.spi.Option;
import io.quorumlab.spi.Protocol;
import io.quorumlab.spi.Replica;
import io.quorumlab.spi.ReplicaContext;
import io.quorumlab.spi.Settings;
import java.time.Duration;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/** A protocol that only declares things, for files to name. */
record PaperProtocol(String name, LinkModel weakestLink, Set<Capability> capabilities) implements Protocol<Object> {
    static final Option.Flag EAGER = new Option.Flag("eager-vote", true, "");
    static final Option.Count QUORUM = new Option.Count("quorum", 0L, 0, 63, List.of(), "");
    static final Option.Time WAIT = new Option.Time("wait", Duration.ZERO, List.of(), "");
    static final Option.Wait LINGER = new Option.Wait("linger", Interval.HEARTBEAT, List.of(), "");

    static final PaperProtocol FULL =
            new PaperProtocol("fullhouse", LinkModel.UNRELIABLE, EnumSet.allOf(Capability.class));
    static final PaperProtocol BARE = new PaperProtocol("bare", LinkModel.ORDERED, Set.of());
    static final SpecReader READER = new SpecReader(new Catalog(List.of(FULL, BARE), List.of()), List.of());

    @Override
    public List<Option<?>> options() {
        return List.of(EAGER, QUORUM, WAIT, LINGER);
    }

    @Override
    public void validate(Settings settings, Membership membership) {
        if (settings.options().get(QUORUM) > Nodes.count(membership.voters())) {
            throw new IllegalArgumentException("the quorum is larger than the cluster");
        }
    }

    @Override
    public Codec<Object> codec() {
        throw new UnsupportedOperationException();
    }

    @Override
    public Replica<Object> create(ReplicaContext<Object> context) {
        throw new UnsupportedOperationException();
    }
}
