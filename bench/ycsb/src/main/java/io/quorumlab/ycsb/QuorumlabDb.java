package io.quorumlab.ycsb;

import io.quorumlab.api.Bytes;
import io.quorumlab.api.InputException;
import io.quorumlab.api.Outcome;
import io.quorumlab.api.ReadMode;
import io.quorumlab.internal.config.Names;
import io.quorumlab.internal.config.Place;
import io.quorumlab.internal.kv.KvApplication;
import io.quorumlab.kv.KvCommand;
import io.quorumlab.spi.MalformedException;
import io.quorumlab.vertx.ClusterClient;
import io.quorumlab.vertx.ClusterFile;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.Vector;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import site.ycsb.ByteIterator;
import site.ycsb.DB;
import site.ycsb.DBException;
import site.ycsb.Status;

/**
 * The YCSB binding. A record is one value under {@code TABLE/KEY}, so every operation is atomic. YCSB makes one of these
 * for each of its threads, and each is a client with a session of its own.
 */
public final class QuorumlabDb extends DB {
    private static final String CLUSTER = "quorumlab.cluster";
    private static final String READ_MODE = "quorumlab.read-mode";
    private static final System.Logger LOG = System.getLogger(QuorumlabDb.class.getName());

    /** A write that may have taken effect, or may yet. */
    private static final Status UNKNOWN = new Status("UNKNOWN", "The operation may or may not have taken effect.");

    private @Nullable ClusterClient client;
    private ReadMode readMode = ReadMode.READ_INDEX;
    private boolean hasComplained;

    public QuorumlabDb() {}

    @Override
    public void init() throws DBException {
        String file = getProperties().getProperty(CLUSTER);
        if (file == null) {
            throw new DBException("name the cluster's file, with -p " + CLUSTER + "=FILE");
        }
        try {
            readMode = Names.choose(
                    getProperties().getProperty(READ_MODE, Names.of(readMode)),
                    Place.of(READ_MODE),
                    "read mode",
                    List.of(ReadMode.values()),
                    Names::of);
            ClusterFile cluster = ClusterFile.read(Path.of(file));
            if (!cluster.application().name().equals(KvApplication.NAME)) {
                throw new DBException(file + " is not a cluster of the key-value store");
            }
            client = cluster.client().open().await();
        } catch (InputException e) {
            throw new DBException(e.getMessage());
        }
    }

    @Override
    public void cleanup() {
        client().close().await();
    }

    @Override
    public Status read(String table, String key, @Nullable Set<String> fields, Map<String, ByteIterator> result) {
        return withRecord(key(table, key), value -> {
            Fields.decode(value).copyTo(result, fields);
            return Status.OK;
        });
    }

    @Override
    public Status insert(String table, String key, Map<String, ByteIterator> values) {
        return write(new KvCommand.Put(key(table, key), Fields.of(values).encode()));
    }

    /** The store knows no fields. So this reads the record and swaps it, again if another client has come between. */
    @Override
    public Status update(String table, String key, Map<String, ByteIterator> values) {
        Bytes stored = key(table, key);
        Fields changes = Fields.of(values);
        Status status;
        do {
            status = withRecord(
                    stored,
                    old -> write(new KvCommand.CompareAndSet(
                            stored, old, Fields.decode(old).with(changes).encode())));
        } while (status.equals(Status.UNEXPECTED_STATE));
        return status;
    }

    @Override
    public Status delete(String table, String key) {
        return write(new KvCommand.Delete(key(table, key)));
    }

    /** The store has no order of keys. */
    @Override
    @SuppressWarnings("NonApiType") // The signature is YCSB's.
    public Status scan(
            String table,
            String start,
            int count,
            @Nullable Set<String> fields,
            Vector<HashMap<String, ByteIterator>> result) {
        return Status.NOT_IMPLEMENTED;
    }

    private Status withRecord(Bytes key, Function<Bytes, Status> use) {
        Outcome outcome =
                client().read(new KvCommand.Get(key).encode(), readMode).await();
        if (!(outcome instanceof Outcome.Done done)) {
            return failed(outcome, Status.ERROR);
        }
        Bytes value = KvCommand.valueOf(done.result());
        try {
            return value == null ? Status.NOT_FOUND : use.apply(value);
        } catch (MalformedException e) {
            return failed(key.asUtf8() + " holds something other than a YCSB record", Status.ERROR);
        }
    }

    private Status write(KvCommand command) {
        Outcome outcome = client().submit(command.encode()).await();
        if (outcome instanceof Outcome.Done done) {
            return KvCommand.tookEffect(done.result()) ? Status.OK : Status.UNEXPECTED_STATE;
        }
        return failed(outcome, outcome instanceof Outcome.Unknown ? UNKNOWN : Status.ERROR);
    }

    /** YCSB only counts failures. */
    private Status failed(Object reason, Status status) {
        if (!hasComplained) {
            hasComplained = true;
            LOG.log(System.Logger.Level.WARNING, "this thread's first failure: " + reason);
        }
        return status;
    }

    private ClusterClient client() {
        return Objects.requireNonNull(client, "init comes first");
    }

    private static Bytes key(String table, String key) {
        return Bytes.utf8(table + "/" + key);
    }
}
