package io.quorumlab.internal.node;

import io.quorumlab.api.Bytes;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/**
 * The requests at the start of a log that were written in format 1, and what they show of the session limit that it
 * doesn't record.
 *
 * <p>A write expired if its session's <em>depth</em>, the number of sessions used more recently, had reached the limit.
 * Its client then left that session, opened another and sent the same command first in it. So a limit that is too low
 * expires writes that were never sent again, which loses them, and one that is too high applies those that were twice.
 */
final class FormatOneRequests implements Batch.Visitor {
    /** Two clients may also send equal commands by chance. That is common only at depths below this. */
    private static final int SHALLOW = 8;

    private final List<Client> inSnapshot = new ArrayList<>();
    private final Map<Long, Client> byId = new HashMap<>();
    private final List<Request> requests = new ArrayList<>();
    private final int sessionsInSnapshot;
    private final boolean wasSnapshotFull;
    private long lastId;
    private OptionalInt recordedLimit = OptionalInt.empty();

    /** One session, as its client used it. */
    private static final class Client {
        long floor;

        @Nullable
        Bytes firstCommand;

        boolean hasMovedOn;
    }

    /** A write, or without a command the opening of a session. */
    private record Request(
            Client client, long sequence, @Nullable Bytes command) {
        boolean wasNeverFinished() {
            return sequence >= client.floor;
        }

        boolean wasResent() {
            return client.hasMovedOn && wasNeverFinished();
        }
    }

    /** The writes that a limit expires, by whether their clients acted on an expiry. */
    private record Expiries(int limit, int resent, int resentAfterUse, int lost) {
        int support() {
            return resent - lost;
        }

        /** Nearly every expired write must have been resent, and a shallow limit must show that again and again. */
        boolean isBeyondChance() {
            return limit >= SHALLOW ? resent >= 8 * lost : resent >= 32 * lost && resentAfterUse >= 4;
        }
    }

    /** Starts from the table in the folder's snapshot. */
    FormatOneRequests(Sessions table) {
        List<Long> ids = table.ids();
        ids.forEach(id -> inSnapshot.add(byId.computeIfAbsent(id, unused -> new Client())));
        this.lastId = table.lastId();
        this.sessionsInSnapshot = ids.size();
        this.wasSnapshotFull = lastId > ids.size();
    }

    /** The limit that the cluster replayed these requests under, if the log goes on to say. */
    OptionalInt recordedLimit() {
        return recordedLimit;
    }

    @Override
    public void setLimits(ReplicatedLimits limits) {
        recordedLimit = OptionalInt.of(recordedLimit.orElse(limits.sessions()));
    }

    @Override
    public void openFormatOneSession(long nonce) {
        requests.add(new Request(byId.computeIfAbsent(++lastId, unused -> new Client()), 0, null));
    }

    @Override
    public void write(long session, long sequence, long floor, Bytes command) {
        Client client = byId.get(session);
        if (client != null) {
            client.floor = Math.max(client.floor, floor);
            client.firstCommand = sequence == 0 ? command : client.firstCommand;
            requests.add(new Request(client, sequence, command));
        }
    }

    /** What would go wrong if the requests were replayed under {@code limit}, or null if no other fits them better. */
    @Nullable
    String objectionTo(int limit) {
        markResends();
        // Format 1 evicted one session for each that it opened, so its table never shrank.
        Expiries given = expiriesUnder(Math.max(limit, sessionsInSnapshot));
        Expiries best = given;
        for (int other : List.of(Integer.MAX_VALUE, likeliestLimit(), sessionsInSnapshot)) {
            Expiries rival = expiriesUnder(Math.max(1, Math.max(other, sessionsInSnapshot)));
            boolean isCredible = rival.limit() > given.limit() || rival.isBeyondChance() || isAttested(rival);
            if (isCredible && score(rival) > score(best)) {
                best = rival;
            }
        }
        if (best.resent() == given.resent() && best.lost() == given.lost()) {
            return null;
        }
        int difference = Math.abs(best.resent() + best.lost() - given.resent() - given.lost());
        return best.limit() > given.limit()
                ? "it was written under a higher limit, and this one would lose " + difference + " of its writes"
                : "it was written under a limit of about " + best.limit() + " or less, and this one would apply "
                        + difference + " writes that had expired, and that clients may have sent again";
    }

    /** A full table in the snapshot shows the limit of that time, which outweighs a client or two that died. */
    private int score(Expiries expiries) {
        return expiries.support() + (isAttested(expiries) ? 3 : 0);
    }

    private boolean isAttested(Expiries expiries) {
        return wasSnapshotFull && expiries.limit() == sessionsInSnapshot;
    }

    /** Pairs each new session with the latest earlier one that was left with its first command unfinished. */
    private void markResends() {
        Map<Bytes, Deque<Client>> unfinished = new HashMap<>();
        for (Request request : requests) {
            if (request.command() == null) {
                Deque<Client> earlier = unfinished.getOrDefault(request.client().firstCommand, new ArrayDeque<>());
                while (!earlier.isEmpty() && earlier.getFirst().hasMovedOn) {
                    earlier.removeFirst();
                }
                if (!earlier.isEmpty()) {
                    earlier.removeFirst().hasMovedOn = true;
                }
            } else if (request.wasNeverFinished()) {
                unfinished
                        .computeIfAbsent(request.command(), unused -> new ArrayDeque<>(1))
                        .addFirst(request.client());
            }
        }
    }

    /** The highest limit with most support, on the assumption that exactly the resent writes expired. */
    private int likeliestLimit() {
        int[] supportAtDepth = new int[byId.size()];
        replay((write, depth) -> {
            supportAtDepth[depth] += write.wasResent() ? 1 : -1;
            return write.wasResent();
        });
        int likeliest = Integer.MAX_VALUE;
        for (int limit = supportAtDepth.length - 1, support = 0, most = 0; limit > 0; limit--) {
            support += supportAtDepth[limit];
            likeliest = support > most ? limit : likeliest;
            most = Math.max(most, support);
        }
        return likeliest;
    }

    private Expiries expiriesUnder(int limit) {
        List<Request> expired = new ArrayList<>();
        replay((write, depth) -> depth >= limit && expired.add(write));
        List<Request> resent = expired.stream().filter(Request::wasResent).toList();
        int afterUse =
                (int) resent.stream().filter(write -> write.client().floor > 0).count();
        return new Expiries(limit, resent.size(), afterUse, expired.size() - resent.size());
    }

    /** Keeps every session in order of use, and asks of each write, with its depth, whether it expires. */
    private void replay(BiPredicate<Request, Integer> expires) {
        List<Client> byLastUse = new ArrayList<>(inSnapshot);
        for (Request request : requests) {
            if (request.command() == null) {
                byLastUse.add(request.client());
            } else {
                int place = byLastUse.lastIndexOf(request.client());
                if (!expires.test(request, byLastUse.size() - 1 - place)) {
                    byLastUse.add(byLastUse.remove(place));
                }
            }
        }
    }
}
