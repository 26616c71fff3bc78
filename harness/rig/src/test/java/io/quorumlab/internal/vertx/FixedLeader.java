package io.quorumlab.internal.vertx;

import io.quorumlab.api.Bytes;
import io.quorumlab.api.Membership;
import io.quorumlab.api.Nodes;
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
import java.util.List;

/** The least protocol that exercises a host: n1 always leads, and replicates only what is on its own disk. */
public final class FixedLeader implements Protocol<FixedLeader.Message> {
    private static final int LEADER = 1;

    /** From the leader: entries after {@code index}, and its commit index. To it: that all through {@code index} is held. */
    record Message(long index, long commit, List<Entry> entries) {}

    @Override
    public String name() {
        return "fixed";
    }

    @Override
    public LinkModel weakestLink() {
        return LinkModel.ORDERED;
    }

    @Override
    public Codec<Message> codec() {
        return new Codec<>() {
            @Override
            public void encode(Message message, Encoder out) {
                out.number(message.index()).number(message.commit()).entries(message.entries());
            }

            @Override
            public Message decode(Decoder in) {
                return new Message(in.number(), in.number(), in.entries());
            }
        };
    }

    @Override
    public Replica<Message> create(ReplicaContext<Message> context) {
        return new Member(context);
    }

    private static final class Member implements Replica<Message> {
        private final ReplicaContext<Message> context;
        private final Log log;
        private final long voters;
        private final long[] held = new long[Nodes.SLOTS];
        private final long[] sent = new long[Nodes.SLOTS];
        private final long[] toldCommit = new long[Nodes.SLOTS];
        private long followers;
        private long epoch;
        private boolean leads;

        Member(ReplicaContext<Message> context) {
            this.context = context;
            this.log = context.log();
            this.voters = log.configurationAt(0).membership().voters();
        }

        @Override
        public void start() {
            if (context.self() == LEADER) {
                epoch = log.stampAt(log.lastIndex()) + 1;
                log.put(log.lastIndex() + 1, Entry.noop(epoch));
                acknowledge();
            }
        }

        @Override
        public void onPeerUp(int peer) {
            if (peer == LEADER) {
                context.following(LEADER);
                acknowledge();
            }
        }

        @Override
        public void onPeerDown(int peer) {
            followers = Nodes.without(followers, peer);
        }

        @Override
        public void onMessage(int from, Message message) {
            if (context.self() != LEADER) {
                long index = message.index();
                for (Entry entry : message.entries()) {
                    log.put(++index, entry);
                }
                context.committed(Math.min(index, message.commit()));
                if (index > message.index()) {
                    acknowledge();
                }
                return;
            }
            if (from != LEADER && !Nodes.contains(followers, from)) {
                followers |= Nodes.of(from);
                sent[from] = message.index();
                toldCommit[from] = 0;
            }
            if (from == LEADER && !leads) {
                leads = true;
                context.leading(epoch);
            }
            held[from] = message.index();
            context.committed(Quorum.majority(Membership.ofVoters(voters)).highestReached(voters, held));
        }

        @Override
        public void propose(Bytes batch) {
            log.put(log.lastIndex() + 1, Entry.commands(epoch, batch));
            acknowledge();
        }

        @Override
        public void onTurnEnd() {
            Nodes.forEach(followers, peer -> {
                while (sent[peer] < log.lastIndex() || toldCommit[peer] < context.commitIndex()) {
                    List<Entry> entries = log.slice(
                            sent[peer] + 1, log.lastIndex(), context.settings().window());
                    context.send(peer, new Message(sent[peer], context.commitIndex(), entries));
                    sent[peer] += entries.size();
                    toldCommit[peer] = context.commitIndex();
                }
            });
        }

        @Override
        public Status status() {
            return new Status(leads ? "leader" : "follower", epoch);
        }

        private void acknowledge() {
            context.send(LEADER, new Message(log.lastIndex(), 0, List.of()));
        }
    }
}
