package io.quorumlab.internal.storage;

import io.quorumlab.internal.host.Folder;
import io.quorumlab.spi.Decoder;
import io.quorumlab.spi.Encoder;
import io.quorumlab.spi.MalformedException;
import java.io.IOException;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What a node keeps so that lost data is noticed: its own folder's lineage, and what it has seen of its peers' folders.
 *
 * @param sightings by node
 * @param quarantine the evidence that this folder has lost data, if there is any
 */
public record WitnessFile(
        Lineage lineage,
        SortedMap<Integer, Sighting> sightings,
        @Nullable String quarantine) {
    static Optional<WitnessFile> read(Folder folder, Identity owner) throws IOException {
        try {
            return RecordFile.read(folder, owner, FileNames.WITNESS).map(body -> decode(new Decoder(body)));
        } catch (MalformedException e) {
            throw StorageException.damaged(FileNames.WITNESS, "it can't be decoded: " + e.getMessage());
        }
    }

    /** Replaces the folder's file atomically and durably. Blocks. */
    public WitnessFile write(Folder folder, Identity owner) throws IOException {
        Encoder body = new Encoder();
        lineage.encode(body);
        body.number(sightings.size());
        sightings.forEach((node, seen) -> seen.encode(body.node(node)));
        body.text(quarantine == null ? "" : quarantine);
        RecordFile.write(folder, owner, FileNames.WITNESS, body.toBytes());
        return this;
    }

    private static WitnessFile decode(Decoder in) {
        Lineage lineage = Lineage.decode(in);
        SortedMap<Integer, Sighting> sightings = new TreeMap<>();
        for (int left = in.count(); left > 0; left--) {
            sightings.put(in.node(), Sighting.decode(in));
        }
        String quarantine = in.text();
        in.expectEnd();
        return new WitnessFile(lineage, sightings, quarantine.isEmpty() ? null : quarantine);
    }
}
