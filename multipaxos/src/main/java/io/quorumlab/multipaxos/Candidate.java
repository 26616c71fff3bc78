package io.quorumlab.multipaxos;

import io.quorumlab.api.Nodes;
import io.quorumlab.multipaxos.Message.Prepare;
import io.quorumlab.multipaxos.Message.Promise;
import io.quorumlab.multipaxos.Message.Reject;
import io.quorumlab.spi.ReplicaContext;
import io.quorumlab.spi.Timer;

/** A proposer in phase 1. It learns what the promises show to be chosen, which may change whose promises it needs. */
final class Candidate implements Role {
    private final Server server;
    private final ReplicaContext<Message> context;
    private final Phase1 phase1;
    private final Timer election;
    private final Timer resend;

    Candidate(Server server, Phase1 phase1) {
        this.server = server;
        this.context = server.context;
        this.phase1 = phase1;
        this.election = context.timer("election", () -> server.campaign("phase 1 timed out", Ballot.NONE));
        this.resend = context.timer("resend", this::onResend);
    }

    @Override
    public String name() {
        return "candidate";
    }

    @Override
    public long ballot() {
        return phase1.ballot();
    }

    @Override
    public void enter() {
        election.arm(server.backoff.timeoutNanos());
        onResend();
    }

    @Override
    public void exit() {
        election.cancel();
        resend.cancel();
    }

    @Override
    public boolean objectsTo(int proposer, Prepare prepare) {
        return prepare.ballot() < ballot() || phase1.isRenewal();
    }

    @Override
    public void onPromise(int from, Promise promise) {
        server.learner.onPromise(from, promise);
        if (phase1.onPromise(from, promise, context.commitIndex() + 1) && promise.more()) {
            election.arm(server.backoff.timeoutNanos());
            phase1.showProgress();
        }
        proceed();
    }

    @Override
    public void onReject(int from, Reject reject) {
        // A renewal has a loyal quorum, which would refuse the rival until a timeout had passed.
        if (reject.rival() > ballot() && !phase1.isRenewal()) {
            context.mark("candidate-preempted");
            server.follow();
        } else {
            phase1.onRefusal(from);
        }
        // This is how a server that was removed while it was away finds out.
        server.learner.onPeerAhead(from, reject.chosenThrough());
    }

    @Override
    public void onLearned() {
        phase1.onLearned(context.commitIndex() + 1);
        proceed();
    }

    @Override
    public void onPeerUp(int peer) {
        phase1.onPeerUp(peer);
        proceed();
    }

    private void onResend() {
        resend.arm(context.settings().timing().heartbeatNanos());
        if (phase1.isReading()) {
            phase1.showProgress();
        }
        proceed();
    }

    private void proceed() {
        if (!server.isVoter() || server.acceptor.promised() > ballot()) {
            server.follow();
            return;
        }
        long self = Nodes.of(context.self());
        long voters = server.voters();
        boolean othersSuffice = server.quorums.phase1(voters).isMetBy(phase1.reported() | self);
        if (othersSuffice && Nodes.contains(phase1.reported(), context.self())) {
            server.lead(phase1);
            return;
        }
        // A server that was cut off must be able to follow the leader again, so it binds itself only to a ballot that
        // wins.
        boolean promiseNow = othersSuffice || !server.loyalty || phase1.isHandover();
        phase1.solicit(promiseNow ? voters : voters & ~self, context.commitIndex() + 1);
    }
}
