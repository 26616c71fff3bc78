package io.quorumlab.internal.storage;

import io.quorumlab.api.Bytes;
import io.quorumlab.internal.host.Folder;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Optional;

/** A small file that is only ever replaced whole: a header, a body, and the body's checksum. Its methods block. */
public final class RecordFile {
    private static final int MAX_BYTES = 1 << 20;

    private RecordFile() {}

    /** Durable on return. A power cut leaves the old body or the new one. */
    public static void write(Folder folder, Identity owner, String name, Bytes body) throws IOException {
        Draft draft = new Draft(folder, name);
        draft.append(FileHeader.encode(owner, name).concat(withChecksum(body)));
        draft.publishAs(name);
    }

    /**
     * The body, if the file exists.
     *
     * @throws StorageException if it is damaged or another's
     */
    public static Optional<Bytes> read(Folder folder, Identity owner, String name) throws IOException {
        if (!folder.list().contains(name)) {
            return Optional.empty();
        }
        try (Folder.File file = folder.open(name)) {
            int start = FileHeader.verify(file, owner, name).bytes().length();
            return Optional.of(verified(file.read(start, (int) Math.min(file.size(), MAX_BYTES)))
                    .orElseThrow(() -> StorageException.damaged(name, "it fails its checksum")));
        }
    }

    static Bytes encodeLong(long value) {
        return Bytes.wrap(ByteBuffer.allocate(Long.BYTES).putLong(value).array());
    }

    static Bytes withChecksum(Bytes body) {
        byte[] stored = new byte[body.length() + Integer.BYTES];
        body.copyTo(stored, 0);
        ByteBuffer.wrap(stored).putInt(body.length(), body.crc32c());
        return Bytes.wrap(stored);
    }

    /** What was given to {@link #withChecksum}, unless it has changed since. */
    static Optional<Bytes> verified(Bytes stored) {
        Bytes body = stored.slice(0, Math.max(0, stored.length() - Integer.BYTES));
        return withChecksum(body).equals(stored) ? Optional.of(body) : Optional.empty();
    }
}
