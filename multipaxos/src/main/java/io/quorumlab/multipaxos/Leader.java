package io.quorumlab.multipaxos;

import io.quorumlab.api.Bytes;
import io.quorumlab.api.Membership;
import io.quorumlab.api.Nodes;
import io.quorumlab.multipaxos.Message.Accepted;
import io.quorumlab.multipaxos.Message.Fetch;
import io.quorumlab.multipaxos.Message.Prepare;
import io.quorumlab.multipaxos.Message.Promise;
import io.quorumlab.multipaxos.Message.Reject;
import io.quorumlab.spi.Entry;
import io.quorumlab.spi.Quorum;
import io.quorumlab.spi.Replica;
import io.quorumlab.spi.ReplicaContext;
import io.quorumlab.spi.Settings;
import io.quorumlab.spi.Timer;
import io.quorumlab.spi.support.Rounds;

/**
 * The distinguished proposer. It learns by its own phase 2 alone: were it to take a chosen value from a peer, that value
 * could differ from the one it proposed there, and its watermark would then vouch for the wrong one.
 */
final class Leader implements Role {
    private final Server server;
    private final ReplicaContext<Message> context;
    private final Settings.Timing timing;
    private final boolean checkQuorum;
    private final Phase1 phase1;
    private final Phase2 phase2;
    private final Pipelines pipelines;
    private final Rounds rounds;
    private final Transfer transfer;
    private final Switchover switchover;
    private final Timer heartbeat;
    private final long electedAt;

    private boolean roundDue = true;
    private long selfNotifiedThrough;

    /** The last slot in which an earlier ballot may have chosen something. */
    private long inheritedThrough;

    /** The voters among whom phase 1 was last found complete. */
    private long preparedVoters;

    private long peerChosenThrough;
    private long keptUpAt;

    Leader(Server server, Phase1 phase1) {
        this.server = server;
        this.context = server.context;
        this.timing = context.settings().timing();
        this.checkQuorum = context.settings().options().get(MultiPaxos.CHECK_QUORUM);
        this.phase1 = phase1;
        this.phase2 = new Phase2(server);
        this.pipelines = new Pipelines(server, phase2, phase1.ballot());
        this.rounds = new Rounds(context);
        this.transfer = new Transfer(server, phase1.ballot(), pipelines, rounds);
        this.switchover = new Switchover(server);
        this.heartbeat = context.timer("heartbeat", this::onHeartbeat);
        this.electedAt = context.now();
        this.keptUpAt = electedAt;
        this.selfNotifiedThrough = context.commitIndex();
    }

    @Override
    public String name() {
        return "leader";
    }

    @Override
    public long ballot() {
        return phase1.ballot();
    }

    @Override
    public void enter() {
        server.learner.stopFetching();
        context.leading(ballot());
        announceSwitchover();
        heartbeat.arm(timing.heartbeatNanos());
        recover();
    }

    @Override
    public void exit() {
        heartbeat.cancel();
        transfer.cancel();
    }

    @Override
    public boolean objectsTo(int proposer, Prepare prepare) {
        // Without a quorum it may have missed a change, and be needed by voters that its accepts will never reach.
        return (server.loyalty && hasQuorum()) || rounds.holdsLease(quorum());
    }

    boolean canPropose() {
        return !phase1.hasVotes() && !transfer.isUnderWay() && canOpenSlot();
    }

    void propose(Bytes batch) {
        phase2.open(Entry.commands(ballot(), batch));
    }

    boolean canChangeMembership() {
        return canPropose()
                && knowsEveryChoice()
                && latestConfigurationFirstSlot() <= context.commitIndex() + 1
                && switchover.isKnownTo(quorum());
    }

    void changeMembership(Membership target) {
        phase2.open(Entry.membership(ballot(), target));
    }

    long replicatedThrough(int peer) {
        return peer == context.self() ? phase2.nextSlot() - 1 : pipelines.heldThrough(peer);
    }

    void transferLeadership(int target) {
        transfer.begin(Nodes.without(server.voters() & Nodes.of(target), context.self()));
    }

    void readIndex(long ticket) {
        rounds.awaitRound(ticket);
    }

    long leaseIndex() {
        return knowsEveryChoice() && rounds.holdsLease(quorum()) ? context.commitIndex() : Replica.NO_LEASE;
    }

    @Override
    public void onPromise(int from, Promise promise) {
        notePeerChosen(promise.chosenThrough());
        phase1.onPromise(from, promise, phase2.nextSlot());
        recover();
    }

    @Override
    public void onAccepted(int from, Accepted accepted) {
        long before = context.commitIndex();
        phase2.onAccepted(from, accepted);
        if (context.commitIndex() > before) {
            keptUpAt = context.now();
            announceSwitchover();
            recover();
        }
        switchover.onLearnedThrough(from, accepted.chosenThrough());
        Pipeline pipeline = pipelines.to(from);
        if (pipeline != null) {
            pipeline.onAccepted(accepted);
            rounds.acknowledge(from, accepted.round());
            notePeerChosen(accepted.chosenThrough());
            server.backoff.reset();
        }
    }

    @Override
    public void onReject(int from, Reject reject) {
        Pipeline pipeline = pipelines.to(from);
        if (pipeline == null) {
            return;
        }
        pipeline.onAnswer();
        if (reject.rival() <= ballot()) {
            notePeerChosen(reject.chosenThrough());
            phase1.onRefusal(from);
        } else if (!hasLoyalQuorum() || reject.chosenThrough() > context.commitIndex()) {
            context.mark("leader-preempted");
            server.follow();
        } else if (isEstablished() && reachesPhase1Quorum()) {
            // Some candidate got a minority's promises, which only a higher ballot wins back. Until this leader can
            // afford one, it carries on without them, and each heartbeat brings the refusal again.
            context.mark("ballot-renewed");
            server.campaign("ballot overtaken", ballot());
        }
    }

    @Override
    public boolean admits(int from, Fetch fetch) {
        Pipeline pipeline = pipelines.to(from);
        return pipeline == null || pipeline.admits(fetch, rounds.current());
    }

    @Override
    public void onPeerUp(int peer) {
        phase1.onPeerUp(peer);
        Pipeline pipeline = pipelines.to(peer);
        if (pipeline != null) {
            pipeline.rewind();
            pipeline.heartbeat(rounds.current());
        }
    }

    @Override
    public void onTurnEnd() {
        pad();
        boolean isNewRound = roundDue || rounds.isRoundWanted();
        roundDue = false;
        pipelines.flush(isNewRound ? rounds.open() : rounds.current(), isNewRound);
        long unnotified = phase2.nextSlot() - 1 - selfNotifiedThrough;
        if (unnotified > 0) {
            context.send(context.self(), new Accepted(ballot(), 0, 0, selfNotifiedThrough + 1, unnotified));
            selfNotifiedThrough += unnotified;
        }
        prepareComingVoters();
        if (knowsEveryChoice()) {
            // The round shows nothing of the old voters, with whom a later ballot may have chosen their last slots.
            rounds.confirmReads(quorum(), Math.max(inheritedThrough, switchover.boundary()));
        }
        if (phase2.openSlots() == 0) {
            transfer.onAllChosen();
        }
    }

    private void onHeartbeat() {
        if (checkQuorum && !hasQuorum()) {
            context.mark("quorum-lost");
            server.follow();
        } else if (peerChosenThrough > context.commitIndex() && context.now() - keptUpAt > timing.electionMaxNanos()) {
            // It won in a configuration that has since been left, and can get past that only as a learner.
            context.mark("leader-behind");
            server.follow();
        } else {
            roundDue = true;
            heartbeat.arm(timing.heartbeatNanos());
        }
    }

    /** When another configuration is in force, sends the watermark at once, and asks its own disk too. */
    private void announceSwitchover() {
        if (switchover.update()) {
            roundDue = true;
            context.send(context.self(), new Accepted(ballot(), 0, context.commitIndex(), phase2.nextSlot(), 0));
        }
    }

    /** Proposes again what phase 1 found, and a no-op in each hole below it, as far as the alpha window allows. */
    private void recover() {
        while (phase1.hasVotes() && canOpenSlot()) {
            inheritedThrough = phase2.nextSlot();
            Entry vote = phase1.takeVote(inheritedThrough);
            context.mark(vote == null ? "hole-filled" : "value-adopted");
            phase2.open(vote == null ? Entry.noop(ballot()) : vote.withStamp(ballot()));
        }
    }

    /** Uses up the old configuration's slots that clients have left free, so that an idle cluster switches too. */
    private void pad() {
        while (phase2.nextSlot() < latestConfigurationFirstSlot()
                && phase2.openSlots() < context.settings().window().entries()
                && canPropose()) {
            phase2.open(Entry.noop(ballot()));
        }
    }

    /** Extends phase 1 to voters whose slots are coming, early enough that it seldom holds up a proposal. */
    private void prepareComingVoters() {
        long next = phase2.nextSlot();
        solicitIfUnprepared(server.configurations.votersOf(next));
        solicitIfUnprepared(context.log().configurationAt(next - 1).membership().voters());
    }

    private void solicitIfUnprepared(long voters) {
        if (Nodes.contains(voters, context.self()) && !isPrepared(voters)) {
            context.mark("phase1-extended");
            phase1.solicit(voters, phase2.nextSlot());
        }
    }

    /** The next slot's configuration must be known, must count this server a voter, and must have promised. */
    private boolean canOpenSlot() {
        if (phase2.openSlots() >= server.configurations.alpha()) {
            return false;
        }
        long voters = server.configurations.votersOf(phase2.nextSlot());
        return Nodes.contains(voters, context.self()) && isPrepared(voters);
    }

    private boolean isPrepared(long voters) {
        if (voters != preparedVoters && server.quorums.phase1(voters).isMetBy(phase1.reported())) {
            preparedVoters = voters;
        }
        return voters == preparedVoters;
    }

    /** Whether phase 1 has shown that no earlier ballot chose anything in the first slot after the commit index. */
    private boolean knowsEveryChoice() {
        return !phase1.hasVotes() && context.commitIndex() >= inheritedThrough && isPrepared(server.voters());
    }

    /** Any later ballot that gets past the commit index needs a promise from some member of each such quorum. */
    private Quorum quorum() {
        return phase2.quorumOf(context.commitIndex() + 1);
    }

    private boolean hasQuorum() {
        return rounds.hasHeardFrom(quorum(), timing.electionMaxNanos());
    }

    /**
     * Whether a quorum has replied within the lowest election timeout, and so would refuse a rival. A leader that has led
     * for less than that can't know, unless its ballot renews one that had such a quorum. Without this check two leaders
     * would outbid each other for ever.
     */
    private boolean hasLoyalQuorum() {
        return server.loyalty
                && server.isVoter()
                && !transfer.isUnderWay()
                && (isEstablished() || phase1.isRenewal())
                && rounds.hasRepliesFrom(quorum(), timing.electionMinNanos());
    }

    /** Answering every rival at once would be a duel without back-off. */
    private boolean isEstablished() {
        return context.now() - electedAt >= timing.electionMinNanos();
    }

    /** With flexible quorums, a leader may be able to choose values and yet unable to win again. */
    private boolean reachesPhase1Quorum() {
        long reached = pipelines.heardWithin(timing.electionMinNanos()) | Nodes.of(context.self());
        return server.quorums.phase1(server.voters()).isMetBy(reached);
    }

    private long latestConfigurationFirstSlot() {
        return server.configurations.firstSlotOf(context.log().configurationAt(phase2.nextSlot() - 1));
    }

    private void notePeerChosen(long through) {
        if (peerChosenThrough <= context.commitIndex()) {
            keptUpAt = context.now();
        }
        peerChosenThrough = Math.max(peerChosenThrough, through);
    }
}
