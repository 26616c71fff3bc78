package io.quorumlab.internal.storage;

import io.quorumlab.api.Limits;
import io.quorumlab.api.Nodes;
import io.quorumlab.internal.host.Folder;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * What recovery would find in a folder.
 *
 * @param founders a {@link Nodes} set, if it is recorded
 * @param isTorn whether the log ends in an unfinished frame, which recovery drops
 */
public record Inspection(
        Identity owner,
        int format,
        OptionalLong founders,
        Optional<String> application,
        Optional<WitnessFile> witness,
        int segments,
        Recovered recovered,
        boolean isTorn) {

    /**
     * Verifies every checksum that recovery would, and changes nothing. Empty if the folder holds no node's data.
     *
     * @throws StorageException if a node would refuse the folder
     */
    public static Optional<Inspection> of(Folder folder) throws IOException {
        List<Long> segments = FileNames.segmentsIn(folder);
        if (segments.isEmpty()) {
            StoredState.checkIsUnused(folder);
            return Optional.empty();
        }
        String newest = FileNames.segment(segments.get(segments.size() - 1));
        Identity owner;
        try (Folder.File file = folder.open(newest)) {
            owner = FileHeader.read(file, newest).owner();
        }
        StoredState stored = new StoredState(folder, owner, Limits.DEFAULT.segmentBytes());
        Recovered recovered = stored.recovered();
        if (recovered.snapshot().index() > 0) {
            Identity anyNode = new Identity(owner.cluster(), owner.protocol(), Nodes.NONE);
            SnapshotStore.read(folder, anyNode, recovered.snapshot(), body -> {});
        }
        return Optional.of(new Inspection(
                owner,
                stored.format(),
                stored.founders(),
                stored.application(),
                stored.witness(),
                segments.size(),
                recovered,
                stored.isTorn()));
    }
}
