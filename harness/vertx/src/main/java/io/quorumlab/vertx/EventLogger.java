package io.quorumlab.vertx;

import io.quorumlab.api.Membership;
import io.quorumlab.api.Nodes;
import io.quorumlab.internal.node.NodeObserver;
import io.quorumlab.spi.LogView;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Logs what an operator asks afterwards: why an election began, who led, and who belonged. */
final class EventLogger implements NodeObserver {
    private static final Logger LOG = LoggerFactory.getLogger(ClusterMember.class);

    private final int self;
    private final String name;
    private @Nullable LogView log;
    private @Nullable Membership membership;
    private int leader;

    EventLogger(int self) {
        this.self = self;
        this.name = Nodes.name(self);
    }

    @Override
    public void recovered(LogView recovered) {
        log = recovered;
        membership = recovered.configurationAt(recovered.baseIndex()).membership();
        LOG.info(
                "{}: starts with a snapshot at {} and a log to {}", name, recovered.baseIndex(), recovered.lastIndex());
    }

    @Override
    public void campaigning(long round, String reason) {
        LOG.info("{}: begins election round {}: {}", name, round, reason);
    }

    @Override
    public void leading(long epoch) {
        leader = self;
        LOG.info("{}: leads in epoch {}", name, epoch);
    }

    @Override
    public void following(int newLeader) {
        if (newLeader != Nodes.NONE) {
            LOG.info("{}: follows {}", name, Nodes.name(newLeader));
        } else {
            LOG.info("{}: no longer {}", name, leader == self ? "leads" : "follows " + Nodes.name(leader));
        }
        leader = newLeader;
    }

    @Override
    public void dataLost(int node, String evidence) {
        if (node == self) {
            LOG.error(
                    "{}: is quarantined, as its folder has lost data ({}). It neither votes nor serves. Stop it, and then"
                            + " put the right folder back or replace the node under a new id",
                    name,
                    evidence);
        } else {
            LOG.warn("{}: ignores {}, whose folder has lost data ({})", name, Nodes.name(node), evidence);
        }
    }

    @Override
    public void committed(long from, long through) {
        Membership now = log == null ? null : log.configurationAt(through).membership();
        if (now != null && !now.equals(membership)) {
            membership = now;
            LOG.info("{}: the members are now {}", name, now);
        }
    }
}
