package io.quorumlab.internal.storage;

import io.quorumlab.internal.host.Folder;
import io.quorumlab.spi.Decoder;
import io.quorumlab.spi.Encoder;
import java.io.IOException;

/** Remembers for how long the node's last life promised leases, since a promise outlasts a restart. Its methods block. */
public final class LeaseFile {
    private LeaseFile() {}

    /** Zero if the node has never run with leases. */
    public static long readNanos(Folder folder, Identity owner) throws IOException {
        return RecordFile.read(folder, owner, FileNames.LEASE)
                .map(body -> new Decoder(body).number())
                .orElse(0L);
    }

    public static void write(Folder folder, Identity owner, long promiseNanos) throws IOException {
        RecordFile.write(
                folder,
                owner,
                FileNames.LEASE,
                new Encoder().number(promiseNanos).toBytes());
    }
}
