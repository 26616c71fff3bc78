package io.quorumlab.internal.storage;

import io.quorumlab.api.Bytes;
import io.quorumlab.internal.host.Folder;
import io.quorumlab.spi.Rng;
import java.io.Closeable;
import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One file of the log: a header, then frames, then zeros or what the file held as an earlier segment.
 *
 * <p>A frame starts on a sector boundary, so writing it never touches a sector that holds a durable one. The first byte
 * of each of its sectors is a marker and never payload. So no command, however crafted, can look like the start of a
 * frame, and a sector that a power loss left unwritten is noticed without trusting the checksum. The markers come from
 * the segment's number, and a file never has the same ones twice.
 */
final class Segment implements Closeable {
    static final int SECTOR_BYTES = 512;
    static final long FIRST_NUMBER = 1;

    private static final VarHandle INT = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.BIG_ENDIAN);
    private static final String PREFIX = "log-";

    /** So many segments in a row have different markers, none of them zero. */
    private static final int CYCLE = 127;

    /** The marker, the body's length and its checksum. */
    private static final int FRAME_HEADER_BYTES = 1 + 2 * Integer.BYTES;

    private static final int READ_AHEAD_BYTES = 32 * SECTOR_BYTES;

    private final long number;
    private final Folder.File file;
    private final long firstFrameAt;
    private final byte starts;
    private final byte continues;
    private Bytes readAhead = Bytes.EMPTY;
    private long readAheadAt;

    private Segment(long number, Folder.File file, int headerBytes) {
        this.number = number;
        this.file = file;
        this.firstFrameAt = sectorAtOrAfter(headerBytes);
        this.continues = (byte) (number % CYCLE + 1);
        this.starts = (byte) (continues | 0x80);
    }

    /** Makes a durable segment that holds no frame. */
    static Segment create(Folder folder, Identity owner, long number, int bytes) throws IOException {
        Bytes header = FileHeader.encode(owner, name(number));
        Draft draft = new Draft(folder, "log");
        draft.append(header);
        draft.padWithZerosTo(bytes);
        draft.publishAs(name(number));
        return new Segment(number, folder.open(name(number)), header.length());
    }

    /** Whether the file of an earlier segment is sure to hold no marker of a later one. */
    static boolean canReuse(long earlier, long later) {
        return earlier / CYCLE == later / CYCLE;
    }

    /** As {@link #create}, but changes only the header and name of a file that {@link #canReuse} allows. */
    static Segment reuse(Folder folder, String name, Identity owner, long number) throws IOException {
        Bytes header = FileHeader.encode(owner, name(number));
        try (Folder.File file = folder.open(name)) {
            file.write(0, header);
            file.sync();
        }
        folder.rename(name, name(number));
        folder.sync();
        return new Segment(number, folder.open(name(number)), header.length());
    }

    static Segment open(Folder folder, Identity owner, long number) throws IOException {
        Folder.File file = folder.open(name(number));
        try {
            return new Segment(
                    number,
                    file,
                    FileHeader.verify(file, owner, name(number)).bytes().length());
        } catch (IOException e) {
            file.close();
            throw e;
        }
    }

    static String name(long number) {
        return PREFIX + HexFormat.of().toHexDigits(number);
    }

    /** The numbers of the segments in a folder, rising. */
    static List<Long> numbersIn(Folder folder) throws IOException {
        List<Long> numbers = new ArrayList<>();
        for (String name : folder.list()) {
            if (name.length() == PREFIX.length() + 16
                    && name.startsWith(PREFIX)
                    && name.chars().skip(PREFIX.length()).allMatch(HexFormat::isHexDigit)) {
                numbers.add(HexFormat.fromHexDigitsToLong(name, PREFIX.length(), name.length()));
            }
        }
        return numbers;
    }

    long number() {
        return number;
    }

    long firstFrameAt() {
        return firstFrameAt;
    }

    long size() throws IOException {
        return file.size();
    }

    /** Where the next frame goes, after one with this body at {@code position}. */
    static long after(long position, long bodyBytes) {
        return sectorAtOrAfter(position + frameBytes(bodyBytes));
    }

    /** Writes a frame and syncs it. The file grows if it must. */
    void write(long position, Bytes body) throws IOException {
        byte[] frame = new byte[Math.toIntExact(frameBytes(body.length()))];
        frame[0] = starts;
        INT.set(frame, 1, body.length());
        INT.set(frame, 1 + Integer.BYTES, checksum(position, body));
        int at = FRAME_HEADER_BYTES;
        for (int copied = 0; copied < body.length(); ) {
            if (at % SECTOR_BYTES == 0) {
                frame[at++] = continues;
            }
            int count = Math.min(body.length() - copied, SECTOR_BYTES - at % SECTOR_BYTES);
            body.slice(copied, count).copyTo(frame, at);
            copied += count;
            at += count;
        }
        file.write(position, Bytes.wrap(frame));
        file.sync();
    }

    /** The body of the frame that starts at {@code position}, or null if no whole and valid one does. */
    @Nullable
    Bytes read(long position) throws IOException {
        if (!hasMarker(position, starts)) {
            return null;
        }
        ByteBuffer sector = sectorAt(position);
        if (sector.remaining() < FRAME_HEADER_BYTES - 1) {
            return null;
        }
        int length = sector.getInt();
        int checksum = sector.getInt();
        if (length <= 0 || position + frameBytes(length) > file.size()) {
            return null;
        }
        byte[] body = new byte[length];
        long sectorPosition = position;
        for (int filled = 0; filled < length; ) {
            if (!sector.hasRemaining()) {
                sectorPosition += SECTOR_BYTES;
                if (!hasMarker(sectorPosition, continues)) {
                    return null;
                }
                sector = sectorAt(sectorPosition);
            }
            int count = Math.min(length - filled, sector.remaining());
            sector.get(body, filled, count);
            filled += count;
        }
        return checksum(position, Bytes.wrap(body)) == checksum ? Bytes.wrap(body) : null;
    }

    /** Whether the sector at {@code position} has no marker of this segment, or lies beyond the end. */
    boolean isBlankAt(long position) throws IOException {
        return !hasMarker(position, starts) && !hasMarker(position, continues);
    }

    /** Durably wipes all from {@code position} on, leaving the file at least {@code bytes} long. */
    void zeroFrom(long position, int bytes) throws IOException {
        long end = Math.max(file.size(), bytes);
        if (position < end) {
            file.zero(position, end - position);
        }
        file.sync();
    }

    @Override
    public void close() throws IOException {
        file.close();
    }

    private boolean hasMarker(long position, byte marker) throws IOException {
        if (position < readAheadAt || position >= readAheadAt + readAhead.length()) {
            readAhead = file.read(position, READ_AHEAD_BYTES);
            readAheadAt = position;
        }
        return !readAhead.isEmpty() && readAhead.get((int) (position - readAheadAt)) == marker;
    }

    /** What follows the marker that {@link #hasMarker} has just found. */
    private ByteBuffer sectorAt(long position) {
        int offset = (int) (position - readAheadAt);
        return readAhead
                .slice(offset + 1, Math.min(SECTOR_BYTES, readAhead.length() - offset) - 1)
                .buffer();
    }

    /** Tied to the frame's place, so that a copy of it anywhere else is not valid. */
    private int checksum(long position, Bytes body) {
        return body.crc32c() ^ (int) Rng.mix(Rng.mix(number) + position);
    }

    private static long frameBytes(long bodyBytes) {
        long unmarked = FRAME_HEADER_BYTES - 1 + bodyBytes;
        return unmarked + (unmarked + SECTOR_BYTES - 2) / (SECTOR_BYTES - 1);
    }

    private static long sectorAtOrAfter(long position) {
        return (position + SECTOR_BYTES - 1) & -SECTOR_BYTES;
    }
}
