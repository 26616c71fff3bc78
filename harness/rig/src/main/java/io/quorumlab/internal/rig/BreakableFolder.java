package io.quorumlab.internal.rig;

import io.quorumlab.api.Bytes;
import io.quorumlab.internal.host.Folder;
import io.quorumlab.internal.vertx.host.FileFolder;
import io.quorumlab.internal.vertx.host.NodeVerticle;
import java.io.IOException;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/**
 * A machine's real folder in a trial. It outlives the machine's processes, and remembers what each unsynced write
 * replaced, so that cutting the power can put that back. Changes of name are kept, which a power loss may also do.
 */
public final class BreakableFolder {
    private final Path path;

    /** By file name, oldest first. */
    private final Map<String, Deque<Undo>> unsynced = new ConcurrentHashMap<>();

    private volatile long extraSyncNanos;

    private record Undo(long position, Bytes replaced, long size) {}

    public BreakableFolder(Path path) {
        this.path = path;
    }

    void setExtraSyncNanos(long nanos) {
        extraSyncNanos = nanos;
    }

    /** The folder as one process sees it. It is locked only by {@link Mount#open}. */
    public Mount mount() {
        return new Mount();
    }

    /** Undoes every write that has not been synced. No process may have the folder open. */
    void loseUnsynced() throws IOException {
        for (Map.Entry<String, Deque<Undo>> file : unsynced.entrySet()) {
            try (FileChannel channel = FileChannel.open(path.resolve(file.getKey()), StandardOpenOption.WRITE)) {
                while (!file.getValue().isEmpty()) {
                    Undo undo = file.getValue().removeLast();
                    FileFolder.write(channel, undo.position(), undo.replaced().buffer());
                    channel.truncate(undo.size());
                }
            }
        }
    }

    public final class Mount {
        private final CountDownLatch ended = new CountDownLatch(1);

        public NodeVerticle.Storage open() throws IOException {
            FileFolder real = FileFolder.lock(path);
            return new NodeVerticle.Storage(new Recording(real), real);
        }

        /** The process has ended: from now on its jobs change nothing, and a sync under way doesn't count. */
        void end() {
            ended.countDown();
        }

        private void checkAlive(long afterNanos) throws IOException {
            try {
                if (ended.await(afterNanos, TimeUnit.NANOSECONDS)) {
                    throw new ClosedChannelException();
                }
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new IOException(e);
            }
        }

        private final class Recording implements Folder {
            private final Folder real;

            Recording(Folder real) {
                this.real = real;
            }

            @Override
            public List<String> list() throws IOException {
                return real.list();
            }

            @Override
            public File open(String name) throws IOException {
                checkAlive(0);
                File file = real.open(name);
                return new RecordingFile(file, unsynced.computeIfAbsent(name, absent -> new ConcurrentLinkedDeque<>()));
            }

            @Override
            public void rename(String from, String to) throws IOException {
                checkAlive(0);
                real.rename(from, to);
                unsynced.put(to, Objects.requireNonNullElseGet(unsynced.remove(from), ConcurrentLinkedDeque::new));
            }

            @Override
            public void delete(String name) throws IOException {
                checkAlive(0);
                real.delete(name);
                unsynced.remove(name);
            }

            @Override
            public void sync() throws IOException {
                checkAlive(extraSyncNanos);
                real.sync();
            }
        }

        private final class RecordingFile implements Folder.File {
            private final Folder.File real;
            private final Deque<Undo> undos;

            RecordingFile(Folder.File real, Deque<Undo> undos) {
                this.real = real;
                this.undos = undos;
            }

            @Override
            public long size() throws IOException {
                return real.size();
            }

            @Override
            public Bytes read(long position, int length) throws IOException {
                return real.read(position, length);
            }

            @Override
            public void write(long position, Bytes bytes) throws IOException {
                remember(position, bytes.length());
                real.write(position, bytes);
            }

            @Override
            public void zero(long position, long length) throws IOException {
                remember(position, length);
                real.zero(position, length);
            }

            @Override
            public void sync() throws IOException {
                checkAlive(extraSyncNanos);
                real.sync();
                checkAlive(0);
                undos.clear();
            }

            @Override
            public void close() throws IOException {
                real.close();
            }

            private void remember(long position, long length) throws IOException {
                checkAlive(0);
                Undo last = undos.peekLast();
                if (last != null
                        && last.position() == position
                        && last.replaced().length() == length) {
                    // That one already restores this range, which may be written for a long time without a sync.
                    return;
                }
                long size = real.size();
                int overwritten = Math.toIntExact(Math.max(0, Math.min(length, size - position)));
                undos.add(new Undo(position, real.read(position, overwritten), size));
            }
        }
    }
}
