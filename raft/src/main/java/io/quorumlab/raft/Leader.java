package io.quorumlab.raft;

import io.quorumlab.api.Bytes;
import io.quorumlab.api.Membership;
import io.quorumlab.api.Nodes;
import io.quorumlab.raft.Message.AppendReply;
import io.quorumlab.raft.Message.TimeoutNow;
import io.quorumlab.spi.Configuration;
import io.quorumlab.spi.Entry;
import io.quorumlab.spi.Log;
import io.quorumlab.spi.Quorum;
import io.quorumlab.spi.Replica;
import io.quorumlab.spi.ReplicaContext;
import io.quorumlab.spi.Settings;
import io.quorumlab.spi.Timer;
import io.quorumlab.spi.support.Rounds;

/** Appends entries, decides when they are committed, and serves reads, membership changes and transfers. */
final class Leader implements Role {
    private final Server server;
    private final ReplicaContext<Message> context;
    private final Log log;
    private final Rounds rounds;
    private final Replication replication;
    private final Timer heartbeatTimer;
    private final Timer transferTimer;

    /** Where this term's no-op stands: entries from here on are of this term. */
    private final long firstIndex;

    private Configuration configuration;
    private Quorum quorum;
    private boolean heartbeatDue = true;
    private int transferTarget = Nodes.NONE;

    /** It has committed a membership in which it has no vote, and leads on only to hand over. */
    private boolean isRetiring;

    Leader(Server server) {
        this.server = server;
        this.context = server.context;
        this.log = server.log;
        this.rounds = new Rounds(context);
        this.replication = new Replication(context, server.term(), rounds);
        this.heartbeatTimer = context.timer("heartbeat", this::onHeartbeatTimeout);
        this.transferTimer = context.timer("transfer", this::abandonTransfer);
        this.firstIndex = log.lastIndex() + 1;
        this.configuration = server.configuration();
        this.quorum = Quorum.majority(configuration.membership());
    }

    @Override
    public String name() {
        return "leader";
    }

    @Override
    public void enter() {
        server.electionTimer.cancel();
        heartbeatTimer.arm(context.settings().timing().heartbeatNanos());
        context.leading(server.term());
        replication.include(configuration.membership().members());
        if (configuration.index() > context.commitIndex()) {
            // A server that hears nothing campaigns, and followers that lack its removal would take up its term.
            replication.include(
                    log.configurationAt(configuration.index() - 1).membership().members());
        }
        append(Entry.noop(server.term()));
    }

    @Override
    public void exit() {
        heartbeatTimer.cancel();
        transferTimer.cancel();
        server.resetElectionTimer();
    }

    @Override
    public boolean hasLiveLeader() {
        return true;
    }

    @Override
    public void onPeerUp(int peer) {
        replication.onPeerUp(peer);
    }

    // Replication (sections 5.3 and 5.4)

    boolean canPropose() {
        return transferTarget == Nodes.NONE;
    }

    void propose(Bytes batch) {
        append(Entry.commands(server.term(), batch));
    }

    private void append(Entry entry) {
        log.put(log.lastIndex() + 1, entry);
    }

    @Override
    public void onTurnEnd() {
        boolean newRound = heartbeatDue || rounds.isRoundWanted();
        heartbeatDue = false;
        if (newRound) {
            rounds.open();
            // A sole voter has no reply to wait for.
            confirmReads();
        }
        replication.flush(newRound);
    }

    @Override
    public void onMessage(int from, Message message) {
        if (!(message instanceof AppendReply reply)) {
            return;
        }
        rounds.acknowledge(from, reply.round());
        replication.onReply(from, reply);
        boolean advanced = advanceCommitIndex();
        confirmReads();
        if (advanced && context.commitIndex() >= configuration.index()) {
            onMembershipCommitted();
        }
        if (from == transferTarget || isRetiring) {
            handOverIfCaughtUp();
        }
    }

    private boolean advanceCommitIndex() {
        long index = replication.matchedBy(quorum);
        // An earlier term's entry can be overwritten even when a majority holds it (Figure 8).
        if (index < firstIndex || index <= context.commitIndex()) {
            return false;
        }
        context.committed(index);
        return true;
    }

    /** Until then the commit index may lag behind what earlier leaders have acknowledged. */
    private boolean hasCommittedInTerm() {
        return context.commitIndex() >= firstIndex;
    }

    private void onHeartbeatTimeout() {
        Settings settings = context.settings();
        if (settings.options().get(Raft.CHECK_QUORUM)
                && !rounds.hasHeardFrom(quorum, settings.timing().electionMaxNanos())) {
            context.mark("quorum-lost");
            server.become(new Follower(server));
            return;
        }
        heartbeatDue = true;
        heartbeatTimer.arm(settings.timing().heartbeatNanos());
    }

    // Reads (dissertation, section 6.4)

    void readIndex(long ticket) {
        rounds.awaitRound(ticket);
    }

    private void confirmReads() {
        if (hasCommittedInTerm()) {
            rounds.confirmReads(quorum, firstIndex);
        }
    }

    long leaseIndex() {
        return hasCommittedInTerm() && rounds.holdsLease(quorum) ? context.commitIndex() : Replica.NO_LEASE;
    }

    // Membership (section 6; dissertation, chapter 4)

    /** Without a commit in this term, an earlier leader's change could still win with a majority disjoint from ours. */
    boolean canChangeMembership() {
        return hasCommittedInTerm() && context.commitIndex() >= configuration.index() && canPropose();
    }

    void changeMembership(Membership target) {
        long voters = configuration.membership().voters();
        // Majorities of two sets that differ by one server always overlap.
        if (Nodes.count(voters ^ target.voters()) <= 1) {
            reconfigure(target);
        } else {
            context.mark("joint-consensus");
            reconfigure(new Membership(target.voters(), voters, target.learners()));
        }
    }

    long replicatedThrough(int peer) {
        return replication.matchIndex(peer);
    }

    private void reconfigure(Membership membership) {
        context.mark("membership-appended");
        replication.include(membership.members());
        append(Entry.membership(server.term(), membership));
        configuration = server.configuration();
        quorum = Quorum.majority(configuration.membership());
    }

    private void onMembershipCommitted() {
        Membership membership = configuration.membership();
        if (membership.isJoint()) {
            reconfigure(new Membership(membership.voters(), 0, membership.learners()));
            return;
        }
        replication.dismissAllBut(membership.members());
        if (!membership.isVoter(context.self())) {
            isRetiring = true;
            beginTransfer(replication.furthestOf(membership.voters()));
        }
    }

    // Leadership transfer (dissertation, section 3.10)

    void transferLeadership(int target) {
        if (target != transferTarget) {
            beginTransfer(target);
            handOverIfCaughtUp();
        }
    }

    private void beginTransfer(int target) {
        transferTarget = target;
        transferTimer.arm(context.electionTimeout());
    }

    private void handOverIfCaughtUp() {
        if (replication.matchIndex(transferTarget) == log.lastIndex()) {
            // However late this message arrives, it starts an election that ignores the followers' promises.
            rounds.forfeitLease();
            context.mark("timeout-now");
            context.sendEarly(transferTarget, new TimeoutNow(server.term()));
            if (isRetiring) {
                retire();
                // No later leader will speak to a removed server, so this is its best guess for its clients.
                context.following(transferTarget);
            }
        }
    }

    private void abandonTransfer() {
        context.mark("transfer-abandoned");
        transferTarget = Nodes.NONE;
        if (isRetiring) {
            retire();
        }
    }

    private void retire() {
        context.mark("leader-removed");
        server.become(new Follower(server));
    }
}
