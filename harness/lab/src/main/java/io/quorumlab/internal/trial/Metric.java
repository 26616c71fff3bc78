package io.quorumlab.internal.trial;

import java.util.Locale;

/** What trials measure. Each is pooled over trials, and what never finished is counted as censored. */
public enum Metric {
    ELECTION_MS("ms", "Cold start until a node leads."),
    ELECTION_ACTIVE_MS("ms", "The first campaign of a cold start until a node leads."),
    ELECTION_ROUNDS("rounds", "The term, ballot round or election round in which the first leader won."),
    FAILOVER_MS("ms", "The leader's fault until a new leader commits a client's command."),
    FAILOVER_DETECTION_MS("ms", "The leader's fault until another node campaigns."),
    FAILOVER_ELECTION_MS("ms", "That first campaign until the new leader leads."),
    FAILOVER_RECOVERY_MS("ms", "From then until it commits a client's command."),
    FAILOVER_ANNOUNCED_MS("ms", "The leader's fault until every running voter has heard from a new leader."),
    FAILOVER_BYTES("bytes", "Sent between nodes from the leader's fault until a new leader commits a command."),
    FAILOVER_ELECTION_BYTES("bytes", "The part of those that was sent before the new leader led."),
    FAILOVER_RECOVERY_BYTES("bytes", "The part that was sent from then on."),
    GAP_MS(
            "ms",
            "The longest time in a trial, its tail included, with no write acknowledged to any client."
                    + " Time in which no write was waiting counts too, so a low rate of writes lengthens it."),
    COMMIT_MS("ms", "A command reaches the leader until it is committed there."),
    READ_MS("ms", "A read reaches the node that serves it until it is answered there."),
    CLIENT_MS("ms", "An operation's scheduled send until its reply, retries included."),
    RECONFIGURATION_MS("ms", "A membership change is asked for until it is in force."),
    TRANSFER_MS("ms", "A leadership transfer is asked for until the target leads."),
    THROUGHPUT("ops/s", "Acknowledged operations a second."),
    AVAILABILITY("share", "The share of scheduled operations that were acknowledged by the deadline."),
    STALE_READS("share", "The share of local reads answered from a state that lacked an acknowledged write."),
    LEADER_CHANGES("count", "Epochs that gain a leader after the first and after the warm-up, the same node included."),
    CAMPAIGNS("count", "Attempts to replace a leader, pre-votes included, after the first won and after the warm-up."),
    MESSAGES_PER_COMMIT("messages", "Messages between nodes, heartbeats included, for each committed command."),
    BYTES_PER_COMMIT("bytes", "Bytes between nodes for each committed command."),
    SYNCS_PER_COMMIT("syncs", "Log syncs on all nodes for each committed command."),
    HANDOVER_MS("ms", "The fault of a service that holds an election or lock until another holds it."),
    WAKEUPS("count", "How often waiting services looked at the store during one hand-over."),
    OVERLAP_MS("ms", "The time in a trial for which two services had been elected and not told otherwise."),
    STALE_WRITES_ACCEPTED(
            "count", "Writes that a resource without fencing took from a holder after one from its successor."),
    STALE_WRITES_REFUSED("count", "Those of the same writes that a resource which checks fencing tokens refused."),
    SPIKE_RECOVERY_MS("ms", "The end of a spike of load until operations have stopped missing their deadline.");

    private final String unit;
    private final String meaning;

    Metric(String unit, String meaning) {
        this.unit = unit;
        this.meaning = meaning;
    }

    /** The name in result files. */
    public String key() {
        return name().toLowerCase(Locale.ROOT);
    }

    public String unit() {
        return unit;
    }

    public String meaning() {
        return meaning;
    }

    public boolean isHigherBetter() {
        return this == THROUGHPUT || this == AVAILABILITY;
    }
}
