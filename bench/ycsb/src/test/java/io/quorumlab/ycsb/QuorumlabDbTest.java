package io.quorumlab.ycsb;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.quorumlab.internal.config.Catalog;
import io.quorumlab.internal.vertx.FreePorts;
import io.quorumlab.kv.KvStore;
import io.quorumlab.spi.Protocol;
import io.quorumlab.vertx.ClusterFile;
import io.quorumlab.vertx.ClusterMember;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.ObjIntConsumer;
import java.util.stream.IntStream;
import org.apache.htrace.core.Tracer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import site.ycsb.ByteIterator;
import site.ycsb.DB;
import site.ycsb.DBException;
import site.ycsb.DBWrapper;
import site.ycsb.Status;
import site.ycsb.StringByteIterator;
import site.ycsb.WorkloadException;
import site.ycsb.measurements.Measurements;
import site.ycsb.measurements.exporter.TextMeasurementsExporter;
import site.ycsb.workloads.CoreWorkload;

@Timeout(120)
class QuorumlabDbTest {
    private static final int THREADS = 3;
    private static final int EACH = 20;

    private final Properties properties = new Properties();
    private final List<ClusterMember> members = new ArrayList<>();
    private final List<DB> clients = new ArrayList<>();
    private final ExecutorService threads = Executors.newFixedThreadPool(THREADS);

    @TempDir
    Path folder;

    static List<String> protocols() {
        return Catalog.discover(QuorumlabDbTest.class.getClassLoader()).protocols().stream()
                .map(Protocol::name)
                .toList();
    }

    @AfterEach
    void stop() throws DBException {
        threads.shutdownNow();
        for (DB client : clients) {
            client.cleanup();
        }
        members.forEach(member -> member.close().await());
    }

    /** With {@code dataintegrity}, YCSB compares every field that it reads with what it wrote. */
    @ParameterizedTest
    @MethodSource("protocols")
    void workloadsAAndFRunAndReadWhatWasWritten(String protocol) throws Exception {
        start(protocol);
        properties.putAll(Map.of(
                "recordcount", "" + THREADS * EACH,
                "operationcount", "" + THREADS * EACH,
                "requestdistribution", "zipfian",
                "readproportion", "0.5",
                "dataintegrity", "true"));
        CoreWorkload a = workload("0.5", "0");
        CoreWorkload f = workload("0", "0.5");

        eachClient((db, number) -> assertThat(a.doInsert(db, null)).isTrue());
        eachClient((db, number) -> a.doTransaction(db, null));
        eachClient((db, number) -> f.doTransaction(db, null));

        ByteArrayOutputStream report = new ByteArrayOutputStream();
        try (TextMeasurementsExporter exporter = new TextMeasurementsExporter(report)) {
            Measurements.getMeasurements().exportMeasurements(exporter);
        }
        assertThat(report.toString(StandardCharsets.UTF_8))
                .contains("[READ], Return=OK", "[UPDATE], Return=OK", "[VERIFY], Return=OK", "[READ-MODIFY-WRITE]")
                .doesNotContainPattern("Return=(?!OK)");
    }

    @Test
    void updatesOfOneRecordKeepEachOthersFields() throws Exception {
        start(protocols().get(0));
        DB db = clients.get(0);
        assertThat(db.update("t", "k", field("kept", "1"))).isEqualTo(Status.NOT_FOUND);
        assertThat(db.insert("t", "k", field("kept", "1"))).isEqualTo(Status.OK);

        eachClient((own, number) ->
                assertThat(own.update("t", "k", field("f" + number, "2"))).isEqualTo(Status.OK));

        assertThat(read(db, null)).hasSize(1 + THREADS * EACH);
        assertThat(read(db, Set.of("kept", "f0"))).isEqualTo(Map.of("kept", "1", "f0", "2"));
        assertThat(db.delete("t", "k")).isEqualTo(Status.OK);
        assertThat(db.read("t", "k", null, new HashMap<>())).isEqualTo(Status.NOT_FOUND);
    }

    @Test
    void aWriteThatAFullStoreRefusesIsAnErrorAndIsNotTriedForEver() throws Exception {
        start(protocols().get(0), "limits: {quota: 100B}");
        DB db = clients.get(0);
        assertThat(db.insert("t", "k", field("kept", "1"))).isEqualTo(Status.OK);

        assertThat(db.insert("t", "other", field("f", "1"))).isEqualTo(Status.ERROR);
        assertThat(db.update("t", "k", field("f", "1".repeat(100)))).isEqualTo(Status.ERROR);
        assertThat(read(db, null)).isEqualTo(Map.of("kept", "1"));
    }

    @Test
    void aMistakeInThePropertiesIsNamed() {
        assertThatThrownBy(this::connect).hasMessageContaining("quorumlab.cluster=FILE");
        properties.put("quorumlab.cluster", folder.resolve("absent.yaml").toString());
        assertThatThrownBy(this::connect).hasMessageContaining("absent.yaml");
        properties.put("quorumlab.read-mode", "leese");
        assertThatThrownBy(this::connect).hasMessageContaining("leese").hasMessageContaining("lease");
    }

    private void start(String protocol, String... settings) throws IOException, DBException {
        Path file = folder.resolve("cluster.yaml");
        Files.writeString(
                file,
                """
                    format: 1
                    cluster: ycsb
                    protocol: %s
                    founders: [n1, n2, n3]
                    nodes: {n1: "127.0.0.1:%d", n2: "127.0.0.1:%d", n3: "127.0.0.1:%d"}
                    """.formatted(protocol, FreePorts.next(), FreePorts.next(), FreePorts.next())
                        + String.join("\n", settings));
        ClusterFile cluster = ClusterFile.read(file);
        for (ClusterFile.Node node : cluster.nodes()) {
            members.add(cluster.member(node.id())
                    .firstBoot(true)
                    .start(new KvStore())
                    .await());
        }
        properties.put("quorumlab.cluster", file.toString());
        for (int i = 0; i < THREADS; i++) {
            clients.add(connect());
        }
    }

    /** As YCSB does, which wraps the binding so as to count its answers. */
    private DB connect() throws DBException {
        Measurements.setProperties(properties);
        DB db = new DBWrapper(new QuorumlabDb(), new Tracer.Builder("test").build());
        db.setProperties(properties);
        db.init();
        return db;
    }

    private CoreWorkload workload(String updates, String readModifyWrites) throws WorkloadException {
        properties.put("updateproportion", updates);
        properties.put("readmodifywriteproportion", readModifyWrites);
        CoreWorkload workload = new CoreWorkload();
        workload.init(properties);
        return workload;
    }

    /** All clients at once, each {@link #EACH} times, and each call with a number of its own. */
    private void eachClient(ObjIntConsumer<DB> operation) throws Exception {
        List<Callable<Object>> work = IntStream.range(0, THREADS)
                .mapToObj(client -> Executors.callable(() -> IntStream.range(client * EACH, (client + 1) * EACH)
                        .forEach(number -> operation.accept(clients.get(client), number))))
                .toList();
        for (Future<Object> done : threads.invokeAll(work)) {
            done.get();
        }
    }

    private static Map<String, ByteIterator> field(String name, String value) {
        return Map.of(name, new StringByteIterator(value));
    }

    private static Map<String, String> read(DB db, Set<String> fields) {
        Map<String, ByteIterator> result = new HashMap<>();
        assertThat(db.read("t", "k", fields, result)).isEqualTo(Status.OK);
        return StringByteIterator.getStringMap(result);
    }
}
