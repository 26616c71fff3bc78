package io.quorumlab.internal.storage;

import io.quorumlab.api.Bytes;
import io.quorumlab.api.Nodes;
import io.quorumlab.internal.host.Folder;
import io.quorumlab.spi.Decoder;
import io.quorumlab.spi.Encoder;
import io.quorumlab.spi.MalformedException;
import java.io.IOException;
import java.nio.ByteBuffer;

/** The start of every file: magic, format, length, owner and the file's own name, then a checksum of them all. */
record FileHeader(int format, Identity owner, Bytes bytes) {
    /** The format that is written. Earlier ones are read too. */
    static final int FORMAT = 2;

    private static final int MAGIC = 0x514c4142; // "QLAB"
    private static final int PREFIX_BYTES = 3 * Integer.BYTES;
    private static final int MAX_BYTES = 1 << 16;

    static Bytes encode(Identity owner, String name) {
        Bytes body = new Encoder()
                .text(owner.cluster())
                .text(owner.protocol())
                .node(owner.node())
                .text(name)
                .toBytes();
        ByteBuffer header = ByteBuffer.allocate(PREFIX_BYTES + body.length() + Integer.BYTES);
        header.putInt(MAGIC).putInt(FORMAT).putInt(header.capacity()).put(body.buffer());
        header.putInt(Bytes.wrap(header.array(), 0, header.position()).crc32c());
        return Bytes.wrap(header.array());
    }

    /** Returns the header of {@code file}, having checked that {@code owner} wrote it under this name. */
    static FileHeader verify(Folder.File file, Identity owner, String name) throws IOException {
        FileHeader header = read(file, name);
        if (!header.owner.equals(owner)) {
            throw StorageException.foreign(
                    name + " belongs to " + describe(header.owner) + ", not to " + describe(owner));
        }
        return header;
    }

    /** Returns the header of {@code file}, having checked that it was written under this name. */
    static FileHeader read(Folder.File file, String name) throws IOException {
        Bytes start = file.read(0, PREFIX_BYTES);
        ByteBuffer header = start.buffer();
        if (start.length() < PREFIX_BYTES || header.getInt() != MAGIC) {
            throw StorageException.damaged(name, "it doesn't begin as a Quorumlab file does");
        }
        int format = header.getInt();
        if (format < 1 || format > FORMAT) {
            throw new StorageException(
                    StorageException.Problem.UNKNOWN_FORMAT,
                    name + " has format " + format + ", and this version reads only formats 1 to " + FORMAT);
        }
        int checked = header.getInt() - Integer.BYTES;
        Bytes whole =
                checked < PREFIX_BYTES || checked > MAX_BYTES ? Bytes.EMPTY : file.read(0, checked + Integer.BYTES);
        if (RecordFile.verified(whole).isEmpty() || whole.length() != checked + Integer.BYTES) {
            throw StorageException.damaged(name, "its header fails its checksum");
        }
        try {
            Decoder body = new Decoder(whole.slice(PREFIX_BYTES, checked - PREFIX_BYTES));
            Identity found = new Identity(body.text(), body.text(), body.node());
            String writtenAs = body.text();
            if (!writtenAs.equals(name)) {
                throw StorageException.damaged(name, "it was written as " + writtenAs);
            }
            return new FileHeader(format, found, whole);
        } catch (MalformedException e) {
            throw StorageException.damaged(name, "its header can't be decoded: " + e.getMessage());
        }
    }

    /** Whether a file starts as those of a node do. */
    static boolean begins(Folder folder, String name) throws IOException {
        try (Folder.File file = folder.open(name)) {
            return file.size() >= Integer.BYTES
                    && file.read(0, Integer.BYTES).buffer().getInt() == MAGIC;
        }
    }

    private static String describe(Identity identity) {
        return (identity.node() == Nodes.NONE ? "" : Nodes.name(identity.node()) + " of ") + "the "
                + identity.protocol() + " cluster '" + identity.cluster() + "'";
    }
}
