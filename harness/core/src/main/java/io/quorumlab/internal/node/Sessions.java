package io.quorumlab.internal.node;

import io.quorumlab.api.Bytes;
import io.quorumlab.spi.Decoder;
import io.quorumlab.spi.Encoder;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The table of client sessions. It is replicated state: sessions open and expire through the log, never by a clock. */
final class Sessions {
    private final LinkedHashMap<Long, SessionResults> byLastUse = new LinkedHashMap<>();
    private int formatOneLimit = Integer.MAX_VALUE;
    private @Nullable ReplicatedLimits limits;
    private long lastId;
    private long resultBytes;

    // A batch is mostly runs of one client's commands, and using the same session again changes no order.
    private long lastUsedId;
    private @Nullable SessionResults lastUsed;

    /** Gives the limit for requests of format 1, which are the only ones to come before any limits in the log. */
    void assumeLimit(int sessions) {
        formatOneLimit = sessions;
    }

    /** Those in force, once the log has set any. */
    @Nullable
    ReplicatedLimits limits() {
        return limits;
    }

    void setLimits(ReplicatedLimits next) {
        if (limits == null) {
            // The first limits name the one under which the leader replayed format 1.
            if (next.sessions() != formatOneLimit && lastId > Math.min(next.sessions(), formatOneLimit)) {
                throw new IllegalStateException("this node replayed entries of format 1 with limits.sessions at "
                        + formatOneLimit + ", and its cluster did so at " + next.sessions()
                        + ". Start it again, and it will take that limit from its log");
            }
            // The clients of format 1 can't connect any more, and replicas may differ in which of them they hold.
            clear();
        }
        limits = next;
        trim(next);
    }

    /** Whether sessions have been opened under a limit that the log doesn't record. */
    boolean isOfFormatOne() {
        return limits == null && lastId > 0;
    }

    /** Opens a session, evicting the least recently used if the table is full. Ids are never used again. */
    long open() {
        if (byLastUse.size() >= (limits == null ? formatOneLimit : limits.sessions())) {
            evict();
        }
        lastUsed = new SessionResults();
        lastUsedId = ++lastId;
        byLastUse.put(lastId, lastUsed);
        return lastId;
    }

    /** Counts as a use, so call it only while applying. */
    @Nullable
    SessionResults use(long id) {
        if (id != lastUsedId) {
            lastUsed = byLastUse.remove(id);
            lastUsedId = id;
            if (lastUsed != null) {
                byLastUse.put(id, lastUsed);
            }
        }
        return lastUsed;
    }

    /** The result of a write that has been applied, if it is still kept. This doesn't count as a use. */
    @Nullable
    Bytes result(long id, long sequence) {
        SessionResults session = id == lastUsedId ? lastUsed : byLastUse.get(id);
        return session == null ? null : session.result(sequence);
    }

    void raiseFloor(SessionResults session, long floor) {
        resultBytes -= session.resultBytes();
        session.raiseFloor(floor);
        resultBytes += session.resultBytes();
    }

    /** Keeps a result, and evicts sessions, this one last, while all results together take too much. */
    void remember(SessionResults session, long sequence, Bytes result) {
        resultBytes -= session.resultBytes();
        session.remember(sequence, result);
        resultBytes += session.resultBytes();
        if (limits != null) {
            trim(limits);
        }
    }

    long lastId() {
        return lastId;
    }

    /** The open sessions, the least recently used first. */
    List<Long> ids() {
        return List.copyOf(byLastUse.keySet());
    }

    Bytes encode() {
        Encoder out = new Encoder().number(lastId).number(byLastUse.size());
        byLastUse.forEach((id, session) -> session.encode(out.number(id)));
        if (limits != null) {
            limits.encode(out);
        }
        return out.toBytes();
    }

    void restore(Bytes encoded) {
        Decoder in = new Decoder(encoded);
        clear();
        lastUsedId = 0;
        lastId = in.number();
        for (int left = in.count(); left > 0; left--) {
            byLastUse.put(in.number(), SessionResults.decode(in));
        }
        resultBytes = byLastUse.values().stream()
                .mapToLong(SessionResults::resultBytes)
                .sum();
        limits = in.remaining() == 0 ? null : ReplicatedLimits.decode(in);
        in.expectEnd();
    }

    private void trim(ReplicatedLimits bounds) {
        while (byLastUse.size() > bounds.sessions() || resultBytes > bounds.resultBytes()) {
            evict();
        }
    }

    private void evict() {
        Iterator<SessionResults> oldestFirst = byLastUse.values().iterator();
        resultBytes -= oldestFirst.next().resultBytes();
        oldestFirst.remove();
        lastUsedId = 0;
        lastUsed = null;
    }

    private void clear() {
        while (!byLastUse.isEmpty()) {
            evict();
        }
    }
}
