package io.quorumlab.internal.trial;

import io.quorumlab.api.Bytes;
import io.quorumlab.api.Membership;
import io.quorumlab.api.Nodes;
import io.quorumlab.spi.Capability;
import io.quorumlab.spi.Codec;
import io.quorumlab.spi.Decoder;
import io.quorumlab.spi.Encoder;
import io.quorumlab.spi.Entry;
import io.quorumlab.spi.LinkModel;
import io.quorumlab.spi.Log;
import io.quorumlab.spi.Protocol;
import io.quorumlab.spi.Quorum;
import io.quorumlab.spi.Replica;
import io.quorumlab.spi.ReplicaContext;
import io.quorumlab.spi.Settings;
import io.quorumlab.spi.Snapshot;
import io.quorumlab.spi.Timer;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/** The least protocol that is safe: n1 always leads, and copies to the others what it has synced. */
class FixedLeader implements Protocol<FixedLeader.Message> {
    record Message(boolean isAck, long index, long commit, long base, List<Entry> entries) {}

    @Override
    public String name() {
        return "fixedleader";
    }

    @Override
    public LinkModel weakestLink() {
        return LinkModel.UNRELIABLE;
    }

    @Override
    public Set<Capability> capabilities() {
        return EnumSet.of(Capability.SNAPSHOTS);
    }

    @Override
    public Quorum progressQuorum(Membership membership, Settings settings) {
        return Quorum.majority(membership).and(Quorum.atLeast(1, Nodes.of(1)));
    }

    @Override
    public Codec<Message> codec() {
        return new Codec<>() {
            @Override
            public void encode(Message m, Encoder out) {
                out.flag(m.isAck())
                        .number(m.index())
                        .number(m.commit())
                        .number(m.base())
                        .entries(m.entries());
            }

            @Override
            public Message decode(Decoder in) {
                return new Message(in.flag(), in.number(), in.number(), in.number(), in.entries());
            }
        };
    }

    @Override
    public Replica<Message> create(ReplicaContext<Message> context) {
        return new Member(context);
    }

    void acknowledge(ReplicaContext<Message> context, Message ack) {
        context.send(1, ack);
    }

    Entry store(int node, Entry entry) {
        return entry;
    }

    private final class Member implements Replica<Message> {
        private final ReplicaContext<Message> context;
        private final Log log;
        private final long[] matched = new long[Nodes.SLOTS];
        private final long voters;
        private final Timer heartbeat;

        Member(ReplicaContext<Message> context) {
            this.context = context;
            this.log = context.log();
            this.voters = log.configurationAt(0).membership().voters();
            this.heartbeat = context.timer("heartbeat", this::beat);
        }

        @Override
        public void start() {
            if (context.self() == 1) {
                long epoch = status().epoch() + 1;
                log.setHardState(new Encoder().number(epoch).toBytes());
                context.send(1, new Message(false, 0, 0, 0, List.of()));
            }
        }

        private void beat() {
            heartbeat.arm(context.settings().timing().heartbeatNanos());
            Nodes.forEach(voters, node -> copy(node, Math.max(matched[node], log.baseIndex())));
        }

        private void copy(int node, long after) {
            List<Entry> entries =
                    log.slice(after + 1, log.lastIndex(), context.settings().window());
            context.send(
                    node,
                    new Message(
                            node == 1,
                            node == 1 ? log.lastIndex() : after,
                            context.commitIndex(),
                            log.baseIndex(),
                            entries));
        }

        @Override
        public void propose(Bytes batch) {
            log.put(log.lastIndex() + 1, Entry.commands(1, batch));
            Nodes.forEach(voters, node -> copy(node, log.lastIndex() - 1));
        }

        @Override
        public void onMessage(int from, Message m) {
            if (m.isAck()) {
                matched[from] = Math.max(matched[from], m.index());
                context.committed(Quorum.majority(Membership.ofVoters(voters)).highestReached(voters, matched));
            } else if (context.self() == 1) {
                context.leading(status().epoch());
                beat();
            } else {
                follow(m);
            }
        }

        private void follow(Message m) {
            context.following(1);
            if (m.base() > log.lastIndex()) {
                context.fetchSnapshot(1);
            }
            for (int i = 0; i < m.entries().size(); i++) {
                if (m.index() + i == log.lastIndex()) {
                    log.put(
                            log.lastIndex() + 1,
                            store(context.self(), m.entries().get(i)));
                }
            }
            context.committed(Math.min(m.commit(), log.lastIndex()));
            acknowledge(context, new Message(true, log.lastIndex(), 0, 0, List.of()));
        }

        @Override
        public void onSnapshot(int from, Snapshot snapshot) {
            log.adopt(snapshot);
        }

        @Override
        public Status status() {
            return new Status("member", log.hardState().isEmpty() ? 0 : new Decoder(log.hardState()).number());
        }
    }
}
