package io.quorumlab.internal.storage;

import io.quorumlab.api.Bytes;
import io.quorumlab.api.Nodes;
import io.quorumlab.internal.host.Disk;
import io.quorumlab.internal.host.Folder;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.LongConsumer;

/**
 * What a node finds in its folder. Recovery reads and judges all of it before {@link #openLog} makes the first write, so
 * a folder that is refused is left as it was. Its methods block.
 */
public final class StoredState {
    private final Folder folder;
    private final Identity owner;
    private final int segmentBytes;
    private final Replay log;
    private final boolean isNew;
    private final OptionalLong founders;
    private final Optional<String> application;
    private final Optional<WitnessFile> witness;

    /**
     * Reads all but the snapshot.
     *
     * @throws StorageException if the folder is damaged, another's, or of an unknown format
     */
    public StoredState(Folder folder, Identity owner, int segmentBytes) throws IOException {
        this.folder = folder;
        this.owner = owner;
        this.segmentBytes = segmentBytes;
        this.isNew = FileNames.segmentsIn(folder).isEmpty();
        if (isNew) {
            checkIsUnused(folder);
        }
        this.log = new Replay(folder, owner);
        if (log.format() == 1) {
            log.checkLengthOfFormat1(segmentBytes);
        }
        this.founders = RecordFile.read(folder, owner, FileNames.FOUNDERS).stream()
                .mapToLong(body -> body.buffer().getLong())
                .findAny();
        this.application = RecordFile.read(folder, owner, FileNames.APPLICATION).map(Bytes::asUtf8);
        this.witness = WitnessFile.read(folder, owner);
        // The founders are recorded before the first boot is counted, and without them any would be accepted.
        if (founders.isEmpty() && witness.isPresent()) {
            throw StorageException.damaged("the data folder", FileNames.FOUNDERS + " is missing");
        }
        // Its value is needed only later, but damage to it must be found before anything is written.
        LeaseFile.readNanos(folder, owner);
    }

    /** Refuses a folder without segments that has other files of a node, which are all written after the first segment. */
    static void checkIsUnused(Folder folder) throws IOException {
        List<String> left = FileNames.dataIn(folder);
        if (!left.isEmpty()) {
            throw StorageException.damaged("the log", "all its segments are missing, and only " + left + " are left");
        }
    }

    /** Makes the record of how far the log was synced durable, once the node has stopped writing to {@code folder}. */
    public static void seal(Folder folder) throws IOException {
        if (folder.list().contains(FileNames.SYNCED)) {
            try (Folder.File file = folder.open(FileNames.SYNCED)) {
                file.sync();
            }
        }
    }

    /** Whether no node has ever started here. */
    public boolean isNew() {
        return isNew;
    }

    /** The format of the newest part of the log. It is 1 until {@link #openLog} has migrated the folder. */
    public int format() {
        return log.format();
    }

    public Recovered recovered() {
        return log.recovered();
    }

    /**
     * The {@link Nodes} set of the cluster's first voters, if it is recorded. The log records only changes of membership,
     * so a node with other founders would count other quorums.
     */
    public OptionalLong founders() {
        return founders;
    }

    /** The application whose data this is, if it is recorded. */
    public Optional<String> application() {
        return application;
    }

    /** Empty until a first boot has been finished, and in format 1. */
    public Optional<WitnessFile> witness() {
        return witness;
    }

    /**
     * Refuses settings that differ from those recorded.
     *
     * @param wantedApplication empty for a state machine without a name
     */
    public void expect(long wantedFounders, String wantedApplication) throws StorageException {
        if (founders.orElse(wantedFounders) != wantedFounders) {
            throw StorageException.foreign("this data is of a cluster that was founded by "
                    + Nodes.names(founders.getAsLong()) + ", not by " + Nodes.names(wantedFounders)
                    + "; the founders stay the same when members change");
        }
        if (application.isPresent() && !application.get().equals(wantedApplication)) {
            throw StorageException.foreign("this data belongs to " + describe(application.get()) + ", not to "
                    + describe(wantedApplication) + "; a folder stays with the application that made it");
        }
    }

    /** Names an application in a message. */
    public static String describe(String application) {
        return application.isEmpty() ? "a state machine without a name" : "the application '" + application + "'";
    }

    /**
     * Repairs what a power cut left unfinished, or starts a log if there is none.
     *
     * @param onDurable told the new value of {@link Wal#durable} after each sync
     */
    public Wal openLog(Disk disk, LongConsumer onDurable) throws IOException {
        Repair.Tail tail = new Repair(folder, owner, log, segmentBytes).run();
        return new Wal(disk, owner, segmentBytes, onDurable, log.retention(), tail);
    }

    /** Records those settings that are not yet recorded. Call it after {@link #openLog}. */
    public void remember(long newFounders, String newApplication) throws IOException {
        if (founders.isEmpty()) {
            RecordFile.write(folder, owner, FileNames.FOUNDERS, RecordFile.encodeLong(newFounders));
        }
        if (application.isEmpty() && !newApplication.isEmpty()) {
            RecordFile.write(folder, owner, FileNames.APPLICATION, Bytes.utf8(newApplication));
        }
    }

    boolean isTorn() {
        return log.isTorn();
    }
}
