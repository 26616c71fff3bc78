package io.quorumlab.internal.storage;

import io.quorumlab.api.Bytes;
import io.quorumlab.internal.host.Disk;
import io.quorumlab.internal.host.Folder;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.List;
import java.util.function.Consumer;

/** A folder as one process sees it, until the power fails just before a given write, sync or change of name. */
final class PowerCutDisk implements Disk, Folder {
    private final Folder folder;
    private final ArrayDeque<Task> tasks = new ArrayDeque<>();
    private int stepsLeft;

    static final class Cut extends Error {
        private static final long serialVersionUID = 1;

        Cut() {
            super(null, null, false, false);
        }
    }

    private interface Task {
        void run() throws IOException;
    }

    PowerCutDisk(Folder folder, int steps) {
        this.folder = folder;
        this.stepsLeft = steps;
    }

    /** Runs the jobs of both lanes in the order they were submitted, until none is left. */
    void settle() throws IOException {
        while (!tasks.isEmpty()) {
            tasks.remove().run();
        }
    }

    @Override
    public Folder folder() {
        return this;
    }

    @Override
    public <T> void submit(Lane lane, Job<T> job, Consumer<T> done) {
        tasks.add(() -> done.accept(job.run(this)));
    }

    @Override
    public List<String> list() throws IOException {
        return folder.list();
    }

    @Override
    public File open(String name) throws IOException {
        if (!list().contains(name)) {
            step();
        }
        return new CountingFile(folder.open(name));
    }

    @Override
    public void rename(String from, String to) throws IOException {
        step();
        folder.rename(from, to);
    }

    @Override
    public void delete(String name) throws IOException {
        step();
        folder.delete(name);
    }

    @Override
    public void sync() throws IOException {
        step();
        folder.sync();
    }

    private void step() {
        if (stepsLeft-- <= 0) {
            throw new Cut();
        }
    }

    private final class CountingFile implements File {
        private final File file;

        CountingFile(File file) {
            this.file = file;
        }

        @Override
        public long size() throws IOException {
            return file.size();
        }

        @Override
        public Bytes read(long position, int length) throws IOException {
            return file.read(position, length);
        }

        @Override
        public void write(long position, Bytes bytes) throws IOException {
            step();
            file.write(position, bytes);
        }

        @Override
        public void zero(long position, long length) throws IOException {
            step();
            file.zero(position, length);
        }

        @Override
        public void sync() throws IOException {
            step();
            file.sync();
        }

        @Override
        public void close() throws IOException {
            file.close();
        }
    }
}
