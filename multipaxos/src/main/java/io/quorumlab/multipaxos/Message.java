package io.quorumlab.multipaxos;

import io.quorumlab.spi.Entry;
import java.util.List;

/** What servers send each other. Any of these may be lost, duplicated or overtaken. */
sealed interface Message {
    /**
     * Phase 1a, for every slot. Sent again with a later {@code firstSlot}, it asks for the next page of the promise.
     *
     * @param firstSlot the proposer needs no report on earlier slots
     * @param successorOf the ballot whose leader asked for this election, or 0; loyalty and leases to it don't apply
     */
    record Prepare(long ballot, long firstSlot, long successorOf) implements Message {
        @Override
        public String toString() {
            return "Prepare " + Ballot.name(ballot) + " from slot " + firstSlot
                    + (successorOf == Ballot.NONE ? "" : " succeeding " + Ballot.name(successorOf));
        }
    }

    /**
     * Phase 1b: one page of what the acceptor has accepted.
     *
     * @param compactedThrough if this reaches {@code firstSlot} the page says nothing, and only a snapshot can
     * @param chosenThrough votes through this slot are for the chosen value
     * @param votes in slot order, leaving out none from {@code firstSlot} to the last of them
     * @param more whether later slots hold votes too
     */
    record Promise(
            long ballot, long firstSlot, long compactedThrough, long chosenThrough, List<Vote> votes, boolean more)
            implements Message {
        boolean isCompacted() {
            return compactedThrough >= firstSlot;
        }

        @Override
        public String toString() {
            return "Promise " + Ballot.name(ballot) + " from slot " + firstSlot + ", "
                    + (isCompacted() ? "compacted " + compactedThrough : votes.size() + " votes")
                    + (more ? " and more" : "") + ", chosen " + chosenThrough;
        }
    }

    /** The candidate is receiving a long page from some acceptor, so those that have promised should wait for it. */
    record Reading(long ballot) implements Message {
        @Override
        public String toString() {
            return "Reading " + Ballot.name(ballot);
        }
    }

    /** An accepted value, whose stamp is the ballot that it was accepted in. */
    record Vote(long slot, Entry entry) {}

    /**
     * Phase 2a for consecutive slots; with no entries, a heartbeat.
     *
     * @param round the leader's latest heartbeat round
     * @param chosenThrough the watermark: slots through this one are chosen, and a value accepted there <em>in this
     *     ballot</em> is the chosen one
     */
    record Accept(long ballot, long round, long chosenThrough, long firstSlot, List<Entry> entries) implements Message {
        @Override
        public String toString() {
            return "Accept " + Ballot.name(ballot) + " " + slots(firstSlot, entries.size()) + ", chosen "
                    + chosenThrough + ", round " + round;
        }
    }

    /**
     * Phase 2b. It vouches for these slots alone, and for none before them.
     *
     * @param chosenThrough how far the sender has learned
     */
    record Accepted(long ballot, long round, long chosenThrough, long firstSlot, long count) implements Message {
        long lastSlot() {
            return firstSlot + count - 1;
        }

        @Override
        public String toString() {
            return "Accepted " + Ballot.name(ballot) + " " + slots(firstSlot, count) + ", chosen " + chosenThrough
                    + ", round " + round;
        }
    }

    /**
     * Refuses a {@link Prepare} or an {@link Accept} of {@code ballot}.
     *
     * @param rival the ballot that the sender stands by; if it is no higher, the refusal may not last
     * @param chosenThrough how far the sender has learned
     */
    record Reject(long ballot, long rival, long chosenThrough) implements Message {
        @Override
        public String toString() {
            return "Reject " + Ballot.name(ballot) + " for " + Ballot.name(rival) + ", chosen " + chosenThrough;
        }
    }

    /** Asks for the chosen values of these slots. */
    record Fetch(long firstSlot, long lastSlot) implements Message {
        @Override
        public String toString() {
            return "Fetch " + slots(firstSlot, lastSlot - firstSlot + 1);
        }
    }

    /**
     * Chosen values of consecutive slots.
     *
     * @param compactedThrough if this reaches {@code firstSlot} there are none, and only a snapshot has them
     * @param more whether the answer to the same {@link Fetch} goes on
     */
    record Chosen(long firstSlot, long compactedThrough, List<Entry> entries, boolean more) implements Message {
        @Override
        public String toString() {
            return "Chosen "
                    + (compactedThrough >= firstSlot
                            ? "compacted " + compactedThrough
                            : slots(firstSlot, entries.size()))
                    + (more ? " and more" : "");
        }
    }

    /** Tells a voter how far the sender, which can't campaign itself, has learned. */
    record Notice(long chosenThrough) implements Message {
        @Override
        public String toString() {
            return "Notice chosen " + chosenThrough;
        }
    }

    /**
     * The leader of {@code ballot} asks the receiver to campaign at once.
     *
     * @param chosenThrough the watermark, as in {@link Accept}
     */
    record Handover(long ballot, long chosenThrough) implements Message {
        @Override
        public String toString() {
            return "Handover " + Ballot.name(ballot) + ", chosen " + chosenThrough;
        }
    }

    private static String slots(long first, long count) {
        if (count == 0) {
            return "no slots";
        }
        return count == 1 ? "slot " + first : "slots " + first + ".." + (first + count - 1);
    }
}
