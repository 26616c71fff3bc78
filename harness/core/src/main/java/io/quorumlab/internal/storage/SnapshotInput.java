package io.quorumlab.internal.storage;

import io.quorumlab.api.Bytes;
import io.quorumlab.internal.host.Folder;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.Objects;
import java.util.zip.CRC32C;

/** Reads what {@link SnapshotOutput} wrote. No byte is handed out before its block has passed its checksum. */
public final class SnapshotInput extends InputStream {
    private final Folder.File file;
    private final String name;
    private final CRC32C checksum = new CRC32C();
    private ByteBuffer block = Bytes.EMPTY.buffer();
    private long position;
    private boolean ended;

    SnapshotInput(Folder.File file, Identity owner, String name) throws IOException {
        this.file = file;
        this.name = name;
        Bytes header = FileHeader.verify(file, owner, name).bytes();
        checksum.update(header.buffer());
        position = header.length();
    }

    public long fileBytes() throws IOException {
        return file.size();
    }

    @Override
    public int read() throws IOException {
        return hasMore() ? block.get() & 0xff : -1;
    }

    @Override
    public int read(byte[] target, int offset, int length) throws IOException {
        Objects.checkFromIndexSize(offset, length, target.length);
        if (length == 0) {
            return 0;
        }
        if (!hasMore()) {
            return -1;
        }
        int count = Math.min(length, block.remaining());
        block.get(target, offset, count);
        return count;
    }

    /** Checks whatever has not been read. */
    void verifyRest() throws IOException {
        while (!ended) {
            readBlock();
        }
    }

    private boolean hasMore() throws IOException {
        if (!block.hasRemaining() && !ended) {
            readBlock();
        }
        return block.hasRemaining();
    }

    private void readBlock() throws IOException {
        ByteBuffer header =
                readFully(position, SnapshotOutput.BLOCK_HEADER_BYTES).buffer();
        int length = header.getInt();
        if (length < 0 || length > SnapshotOutput.BLOCK_BYTES) {
            throw StorageException.damaged(name, "the block at byte " + position + " has an impossible length");
        }
        Bytes data = readFully(position + SnapshotOutput.BLOCK_HEADER_BYTES, length);
        if (header.getInt() != SnapshotOutput.extend(checksum, data)) {
            throw StorageException.damaged(name, "the block at byte " + position + " fails its checksum");
        }
        position += SnapshotOutput.BLOCK_HEADER_BYTES + length;
        if (length == 0 && position != file.size()) {
            throw StorageException.damaged(name, "it goes on after its end at byte " + position);
        }
        block = data.buffer();
        ended = length == 0;
    }

    private Bytes readFully(long from, int length) throws IOException {
        Bytes bytes = file.read(from, length);
        if (bytes.length() < length) {
            throw StorageException.damaged(name, "it ends early, at byte " + file.size());
        }
        return bytes;
    }
}
