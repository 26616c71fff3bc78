package io.quorumlab.internal.vertx.host;

import io.quorumlab.internal.storage.Inspection;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;

/** Looks into the data folder of a node that is not running. */
public final class DataFolders {
    private DataFolders() {}

    /** As {@link Inspection#of}. A folder in use is refused, since its files would change while they are read. */
    public static Optional<Inspection> inspect(Path folder) throws IOException {
        try (FileFolder locked = FileFolder.lockForReading(folder)) {
            return Inspection.of(locked);
        }
    }
}
