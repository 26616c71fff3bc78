package io.quorumlab.internal.node;

import io.quorumlab.api.Bytes;
import io.quorumlab.api.Membership;
import io.quorumlab.api.MembershipChange;
import io.quorumlab.api.Nodes;
import io.quorumlab.internal.client.Request;
import io.quorumlab.internal.node.Admission.Waiter;
import io.quorumlab.spi.Capability;
import io.quorumlab.spi.Configuration;
import io.quorumlab.spi.Replica;
import io.quorumlab.spi.Settings;
import java.util.ArrayDeque;

/**
 * A leader's membership changes and leadership transfers. A request names an end state and the leader takes the next
 * step towards it, so after a failover the client's retry simply carries on.
 */
final class MembershipChanges {
    private final NodeParts node;
    private final ArrayDeque<Waiter> waiters = new ArrayDeque<>();

    MembershipChanges(NodeParts node) {
        this.node = node;
    }

    void addChange(Waiter waiter) {
        waiter.since = node.host().now();
        waiters.add(waiter);
    }

    void addTransfer(Waiter waiter, int target, ReplicaDriver<?> driver) {
        MemoryLog log = node.log().view();
        if (target == node.config().self()) {
            waiter.done(Bytes.EMPTY);
        } else if (!Nodes.contains(
                log.configurationAt(log.lastIndex()).membership().voters(), target)) {
            waiter.refuse(Nodes.name(target) + " is not a voter");
        } else {
            addChange(waiter);
            driver.call(replica -> replica.transferLeadership(target));
        }
    }

    void advance(ReplicaDriver<?> driver) {
        if (waiters.isEmpty()) {
            return;
        }
        // A client that still cares will ask again; one that has gone must not keep a change alive.
        long oldest = node.host().now() - node.timing().electionMaxNanos();
        while (!waiters.isEmpty() && waiters.getFirst().since < oldest) {
            waiters.removeFirst().redirect(node.config().self(), true);
        }
        if (!node.leader().isLeading()
                || !node.can(Capability.MEMBERSHIP)
                || !driver.replica().canChangeMembership()) {
            return;
        }
        Configuration present = node.log().view().configurationAt(node.log().commitIndex());
        // Answered before any step, or adding a node and removing it would each undo the other for ever.
        waiters.removeIf(waiter -> waiter.request instanceof Request.ChangeMembers request
                && end(waiter, request.change(), present.membership()));
        for (Waiter waiter : waiters) {
            if (waiter.request instanceof Request.ChangeMembers request && step(request.change(), present, driver)) {
                return;
            }
        }
    }

    void abort() {
        while (!waiters.isEmpty()) {
            waiters.removeFirst().redirect(node.leader().reachableLeader(), true);
        }
    }

    /** Answers the request if it is met or can't be, and says whether it has. */
    private boolean end(Waiter waiter, MembershipChange change, Membership now) {
        Membership target;
        try {
            target = target(change, now);
            node.protocol().validate(node.config().settings(), target);
        } catch (IllegalArgumentException e) {
            waiter.refuse(String.valueOf(e.getMessage()));
            return true;
        }
        if (target.equals(now)) {
            waiter.done(Bytes.EMPTY);
        }
        return target.equals(now);
    }

    /** Takes the next step if it can, and says whether it has. */
    private boolean step(MembershipChange change, Configuration present, ReplicaDriver<?> driver) {
        Membership now = present.membership();
        long strangers = change.addVoters() & ~now.members();
        if (strangers == 0 && !haveCaughtUp(change.addVoters() & ~now.voters(), present, driver.replica())) {
            return false;
        }
        Membership next =
                strangers == 0 ? target(change, now) : new Membership(now.voters(), 0, now.learners() | strangers);
        driver.call(replica -> replica.changeMembership(next));
        return true;
    }

    private static Membership target(MembershipChange change, Membership now) {
        long voters = (now.voters() | change.addVoters()) & ~change.remove();
        return new Membership(voters, 0, (now.learners() | change.addLearners()) & ~voters & ~change.remove());
    }

    /**
     * Promoting a learner that is far behind would stall commits until it had caught up. One that is behind the start of
     * the log is far behind however few entries it lacks, since it needs another snapshot.
     */
    private boolean haveCaughtUp(long learners, Configuration present, Replica<?> replica) {
        Settings.Window window = node.config().settings().window();
        MemoryLog log = node.log().view();
        long oldest =
                Math.max(Math.max(present.index(), log.baseIndex()), node.log().commitIndex() - window.entries());
        long needed = node.log().commitIndex();
        for (long bytes = 0; needed > oldest && bytes < window.bytes(); needed--) {
            bytes += log.payloadBytesAt(needed);
        }
        for (int learner = Nodes.first(learners); learner != Nodes.NONE; learner = Nodes.next(learners, learner)) {
            if (replica.replicatedThrough(learner) < needed) {
                return false;
            }
        }
        return true;
    }
}
