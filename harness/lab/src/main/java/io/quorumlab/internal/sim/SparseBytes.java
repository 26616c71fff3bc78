package io.quorumlab.internal.sim;

import io.quorumlab.api.Bytes;
import java.util.ArrayDeque;

/** A file's content, as the slices that were written to it. Nothing is copied on the way in, and zeros take no memory. */
final class SparseBytes {
    private static final Bytes ZEROS = Bytes.wrap(new byte[64 << 10]);

    // The extents, in order and never overlapping, are split at the latest access: the next is seldom far away.
    private final ArrayDeque<Extent> behind = new ArrayDeque<>();
    private final ArrayDeque<Extent> ahead = new ArrayDeque<>(0);

    private long size;

    private record Extent(long start, Bytes bytes) {
        long end() {
            return start + bytes.length();
        }

        /** The part that lies within a range which it overlaps. */
        Extent within(long from, long to) {
            long first = Math.max(from, start);
            return new Extent(first, bytes.slice((int) (first - start), (int) (Math.min(to, end()) - first)));
        }
    }

    long size() {
        return size;
    }

    void write(long position, Bytes bytes) {
        zero(position, bytes.length());
        behind.addLast(new Extent(position, bytes));
    }

    /** Empties a range, growing the file to hold it, and leaves the split there. */
    void zero(long position, long length) {
        long end = position + length;
        size = Math.max(size, end);
        splitAt(position);
        while (!ahead.isEmpty() && ahead.getFirst().start() < end) {
            Extent covered = ahead.removeFirst();
            if (covered.start() < position) {
                behind.addLast(covered.within(0, position));
            }
            if (covered.end() > end) {
                ahead.addFirst(covered.within(end, Long.MAX_VALUE));
            }
        }
    }

    /** Exactly {@code length} bytes, with zeros where nothing was written. */
    Bytes read(long position, int length) {
        long end = position + length;
        splitAt(position);
        if ((ahead.isEmpty() || ahead.getFirst().start() >= end) && length <= ZEROS.length()) {
            return ZEROS.slice(0, length);
        }
        byte[] copy = new byte[length];
        for (Extent extent : ahead) {
            if (extent.start() >= end) {
                break;
            }
            Extent part = extent.within(position, end);
            part.bytes().copyTo(copy, (int) (part.start() - position));
        }
        return Bytes.wrap(copy);
    }

    /** Leaves behind just the extents that end at or before {@code position}. */
    private void splitAt(long position) {
        while (!behind.isEmpty() && behind.getLast().end() > position) {
            ahead.addFirst(behind.removeLast());
        }
        while (!ahead.isEmpty() && ahead.getFirst().end() <= position) {
            behind.addLast(ahead.removeFirst());
        }
    }
}
