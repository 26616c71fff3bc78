package io.quorumlab.internal.storage;

import io.quorumlab.api.Bytes;
import io.quorumlab.internal.host.Disk;
import io.quorumlab.internal.host.Folder;
import io.quorumlab.internal.sim.EventQueue;
import io.quorumlab.internal.sim.SimDisk;
import io.quorumlab.spi.Entry;
import io.quorumlab.spi.Rng;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** A simulated disk, with a clock that a test moves one action at a time. */
final class Bench {
    static final long SYNC_NANOS = 1000;
    static final Identity N1 = new Identity("test", "paper", 1);

    final SimDisk machine;
    Disk disk;

    /** What the latest {@link #openWal} found. */
    Recovered recovered;

    private final EventQueue events = new EventQueue();

    Bench(long seed) {
        machine = new SimDisk(events, SYNC_NANOS, new Rng(seed));
        restart();
    }

    long now() {
        return events.now();
    }

    void restart() {
        disk = machine.attach(Runnable::run);
    }

    Wal openWal(int segmentBytes) throws IOException {
        restart();
        StoredState stored = new StoredState(disk.folder(), N1, segmentBytes);
        recovered = stored.recovered();
        return stored.openLog(disk, count -> {});
    }

    Recovered recover(int segmentBytes) throws IOException {
        openWal(segmentBytes);
        return recovered;
    }

    boolean step() {
        if (events.size() == 0) {
            return false;
        }
        events.runNext();
        return true;
    }

    void settle() {
        while (step()) {}
    }

    void commit(Wal wal, LogOp... ops) {
        Arrays.stream(ops).forEach(wal::append);
        wal.flush();
        settle();
    }

    List<String> files() throws IOException {
        return disk.folder().list();
    }

    byte[] read(String name) throws IOException {
        try (Folder.File file = disk.folder().open(name)) {
            return file.read(0, (int) file.size()).toArray();
        }
    }

    void replace(String name, byte[] content) throws IOException {
        if (files().contains(name)) {
            disk.folder().delete(name);
        }
        try (Folder.File file = disk.folder().open(name)) {
            file.write(0, Bytes.wrap(content.clone()));
            file.sync();
        }
        disk.folder().sync();
    }

    Map<String, Bytes> contents() throws IOException {
        Map<String, Bytes> contents = new TreeMap<>();
        for (String name : files()) {
            contents.put(name, Bytes.wrap(read(name)));
        }
        return contents;
    }

    /** Puts back what {@link #contents} gave, and nothing else. */
    void restore(Map<String, Bytes> contents) throws IOException {
        for (String name : files()) {
            disk.folder().delete(name);
        }
        for (Map.Entry<String, Bytes> file : contents.entrySet()) {
            replace(file.getKey(), file.getValue().toArray());
        }
    }

    static Bytes noise(long seed, int length) {
        Rng random = new Rng(seed);
        byte[] bytes = new byte[length];
        for (int i = 0; i < length; i++) {
            bytes[i] = (byte) random.nextLong();
        }
        return Bytes.wrap(bytes);
    }

    static LogOp put(long index, int payloadBytes) {
        return new LogOp.Put(index, Entry.commands(1, noise(index, payloadBytes)));
    }

    /** The total length of the files. */
    long usedBytes() throws IOException {
        long bytes = 0;
        for (String name : disk.folder().list()) {
            bytes += disk.folder().open(name).size();
        }
        return bytes;
    }
}
