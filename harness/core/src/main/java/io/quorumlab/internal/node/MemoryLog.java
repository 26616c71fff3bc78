package io.quorumlab.internal.node;

import io.quorumlab.api.Bytes;
import io.quorumlab.api.Membership;
import io.quorumlab.spi.Configuration;
import io.quorumlab.spi.Entry;
import io.quorumlab.spi.LogView;
import io.quorumlab.spi.Snapshot;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The retained log: an array that starts after the base, with nulls for holes. */
public final class MemoryLog implements LogView {
    private final TreeMap<Long, Configuration> configurations = new TreeMap<>();
    private Configuration latestConfiguration;
    private @Nullable Entry[] entries = new Entry[16];
    private Snapshot base = Snapshot.NONE;
    private long lastIndex;
    private long payloadBytes;
    private Bytes hardState = Bytes.EMPTY;

    public MemoryLog(Membership founding) {
        latestConfiguration = new Configuration(0, founding);
        configurations.put(0L, latestConfiguration);
    }

    @Override
    public long baseIndex() {
        return base.index();
    }

    @Override
    public long lastIndex() {
        return lastIndex;
    }

    @Override
    public @Nullable Entry get(long index) {
        return index > base.index() && index <= lastIndex ? entries[position(index)] : null;
    }

    @Override
    public long stampAt(long index) {
        Entry entry = get(index);
        if (entry != null) {
            return entry.stamp();
        }
        return index == base.index() ? base.stamp() : 0;
    }

    @Override
    public Configuration configurationAt(long index) {
        if (Math.max(index, 0) >= latestConfiguration.index()) {
            return latestConfiguration;
        }
        return Objects.requireNonNull(configurations.floorEntry(Math.max(index, 0)))
                .getValue();
    }

    @Override
    public Bytes hardState() {
        return hardState;
    }

    /** Every membership through {@code index}, the founding one first. */
    List<Configuration> configurationsThrough(long index) {
        return List.copyOf(configurations.headMap(index, true).values());
    }

    long payloadBytes() {
        return payloadBytes;
    }

    /** The payload bytes of the entries above {@code index}. */
    long payloadBytesAfter(long index) {
        long bytes = 0;
        for (long i = Math.max(index, base.index()) + 1; i <= lastIndex; i++) {
            bytes += payloadBytesAt(i);
        }
        return bytes;
    }

    int payloadBytesAt(long index) {
        Entry entry = get(index);
        return entry == null ? 0 : entry.payload().length();
    }

    public void setHardState(Bytes state) {
        hardState = state;
    }

    public void put(long index, Entry entry) {
        int position = position(index);
        if (position >= entries.length) {
            entries = Arrays.copyOf(entries, Math.max(position + 1, entries.length * 2));
        }
        remove(index);
        entries[position] = entry;
        payloadBytes += entry.payload().length();
        lastIndex = Math.max(lastIndex, index);
        if (entry.kind() == Entry.Kind.MEMBERSHIP) {
            configurations.put(index, new Configuration(index, entry.asMembership()));
            configurationsChanged();
        }
    }

    public void truncateFrom(long index) {
        while (lastIndex > base.index() && (lastIndex >= index || get(lastIndex) == null)) {
            remove(lastIndex);
            lastIndex--;
        }
    }

    /** Forgets the entries through {@code newBase}, but not the memberships among them. */
    void compact(Snapshot newBase) {
        if (newBase.index() <= base.index()) {
            return;
        }
        int kept = (int) Math.max(0, lastIndex - newBase.index());
        @Nullable Entry[] suffix = new Entry[Math.max(16, 2 * kept)];
        if (kept > 0) {
            System.arraycopy(entries, position(newBase.index() + 1), suffix, 0, kept);
        }
        payloadBytes = payloadBytesAfter(newBase.index());
        entries = suffix;
        base = newBase;
        lastIndex = newBase.index() + kept;
    }

    /** Compacts to a snapshot, whose memberships replace whatever this log had up to there. */
    public void adopt(Snapshot snapshot, List<Configuration> history) {
        compact(snapshot);
        configurations.headMap(snapshot.index(), true).clear();
        history.forEach(configuration -> configurations.put(configuration.index(), configuration));
        configurationsChanged();
    }

    private void remove(long index) {
        Entry old = get(index);
        if (old != null) {
            entries[position(index)] = null;
            payloadBytes -= old.payload().length();
            if (old.kind() == Entry.Kind.MEMBERSHIP) {
                configurations.remove(index);
                configurationsChanged();
            }
        }
    }

    private void configurationsChanged() {
        latestConfiguration = Objects.requireNonNull(configurations.lastEntry()).getValue();
    }

    private int position(long index) {
        return Math.toIntExact(index - base.index() - 1);
    }
}
