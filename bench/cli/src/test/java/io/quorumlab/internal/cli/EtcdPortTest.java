package io.quorumlab.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.google.protobuf.ByteString;
import com.google.protobuf.Message;
import com.google.protobuf.UnknownFieldSet;
import io.etcd.jetcd.api.DeleteRangeRequest;
import io.etcd.jetcd.api.MemberListRequest;
import io.etcd.jetcd.api.MoveLeaderRequest;
import io.etcd.jetcd.api.PutRequest;
import io.etcd.jetcd.api.RangeRequest;
import io.etcd.jetcd.api.RangeResponse;
import io.etcd.jetcd.api.StatusRequest;
import io.etcd.jetcd.api.StatusResponse;
import io.etcd.jetcd.api.WatchCancelRequest;
import io.etcd.jetcd.api.WatchCreateRequest;
import io.etcd.jetcd.api.WatchProgressRequest;
import io.etcd.jetcd.api.WatchRequest;
import io.etcd.jetcd.api.WatchResponse;
import io.quorumlab.internal.cli.cluster.ClusterOption;
import io.quorumlab.internal.vertx.FreePorts;
import io.quorumlab.spi.Rng;
import io.quorumlab.vertx.ClusterFile;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The rules of the etcd port, which are the same for every protocol. */
@Timeout(120)
class EtcdPortTest {
    private static final ByteString KEY = ByteString.copyFromUtf8("k");
    private static final RangeRequest GET =
            RangeRequest.newBuilder().setKey(KEY).build();
    private static final WatchRequest PROGRESS = WatchRequest.newBuilder()
            .setProgressRequest(WatchProgressRequest.getDefaultInstance())
            .build();
    private static final int MIB = 1 << 20;

    @TempDir
    Path dir;

    private final Vertx vertx = Vertx.vertx();
    private ClusterFile file;
    private Daemon node;
    private EtcdWire wire;

    @AfterEach
    void stop() {
        vertx.close().await();
        if (node != null) {
            node.close();
        }
    }

    @Test
    void whatIsUnsupportedOrTooLargeIsRefusedByName() throws Exception {
        start(1);
        for (String method : List.of(
                "KV/Compact", "Cluster/MemberAdd", "Lease/LeaseLeases", "Auth/Authenticate", "Maintenance/Snapshot")) {
            assertThat(wire.call(method, GET).status())
                    .isEqualTo("12 Quorumlab does not implement etcdserverpb." + method);
        }
        assertThat(wire.call("KV/a+b%", GET).status()).endsWith("KV/a+b%25");
        assertThat(wire.open("KV/Range", "grpc-encoding", "gzip").send(GET).status())
                .startsWith("12 ");
        assertThat(put(KEY, MIB * 3 / 2)).isEqualTo("3 etcdserver: request is too large");
        assertThat(put(KEY, 3 * MIB)).isEqualTo("8 a message may have at most 2 MiB");
        assertThat(wire.call(
                                "Maintenance/MoveLeader",
                                MoveLeaderRequest.newBuilder()
                                        .setTargetID((1L << 32) + 1)
                                        .build())
                        .status())
                .isEqualTo("9 etcdserver: bad leader transferee");
        assertThat(put(KEY, MIB)).isEqualTo(EtcdWire.OK);
    }

    @Test
    void garbageGetsATypedErrorAndLeavesTheNodeServing() throws Exception {
        start(1);
        try (Garbage garbage = new Garbage()) {
            garbage.sendTo(file.node(1).etcd());
        }
        Rng random = new Rng(1);
        EtcdRequests requests = new EtcdRequests(random);
        List<String> methods =
                List.of("KV/Txn", "KV/Range", "KV/Put", "KV/DeleteRange", "Lease/LeaseGrant", "Lease/LeaseKeepAlive");
        for (int tries = 0; tries < 300; tries++) {
            int kind = random.below(methods.size());
            Message sound = kind == 0 ? requests.txn(2) : kind == 1 ? requests.range() : requests.put();
            byte[] bytes = sound.toByteArray();
            for (int hits = 1 + random.below(2); hits > 0 && bytes.length > 0; hits--) {
                bytes[random.below(bytes.length)] = (byte) random.below(random.chance(0.5) ? 16 : 256);
            }
            EtcdWire.Stream call = wire.open(methods.get(kind));
            call.write(EtcdWire.frame(bytes));

            assertThat(call.end().status())
                    .matches("0 |\\d+ etcdserver: .*|12 .*|13 the request is not a message of its method");
        }
        assertThat(wire.open("KV/Put").end().status()).startsWith("13 ");
        assertThat(put(KEY, 1)).isEqualTo(EtcdWire.OK);
    }

    @Test
    void aStalledWatchQueuesNothingAndIsToldWhenItHasFallenOutOfTheHistory() throws Exception {
        start(1);
        EtcdWire.Stream stalled =
                watch(connect(), WatchCreateRequest.newBuilder().setKey(KEY));
        stalled.stall();
        for (int i = 0; i < 44; i++) {
            assertThat(put(KEY, MIB)).isEqualTo(EtcdWire.OK);
        }
        stalled.resume();

        List<Long> seen = new ArrayList<>();
        WatchResponse response;
        do {
            response = stalled.next(WatchResponse.parser());
            response.getEventsList().forEach(event -> seen.add(event.getKv().getModRevision()));
        } while (!response.getCanceled());
        assertThat(seen)
                .hasSizeBetween(1, 10)
                .isEqualTo(LongStream.range(2, 2 + seen.size()).boxed().toList());
        assertThat(response.getCompactRevision()).isEqualTo(15);
        assertThat(wire.call("KV/Range", GET.toBuilder().setRevision(14).build())
                        .status())
                .isEqualTo("11 etcdserver: mvcc: required revision has been compacted");
    }

    @Test
    void aClientThatHoldsTooMuchInEitherDirectionIsDroppedAndNoOther() throws Exception {
        start(1);
        put(KEY, MIB);
        EtcdWire.Stream bystander = watch(wire, WatchCreateRequest.newBuilder().setKey(KEY));

        EtcdWire deaf = connect();
        EtcdWire.Stream first = watch(deaf, WatchCreateRequest.newBuilder().setKey(EtcdRequests.ZERO));
        List<EtcdWire.Stream> reads = new ArrayList<>();
        for (int i = 0; i < 80; i++) {
            reads.add(deaf.open("KV/Range").neverRead());
        }
        reads.forEach(read -> read.send(GET));
        assertThat(first.status()).isEqualTo(EtcdWire.BROKEN);

        EtcdWire mute = connect();
        first = watch(mute, WatchCreateRequest.newBuilder().setKey(EtcdRequests.ZERO));
        List<EtcdWire.Stream> writes = new ArrayList<>();
        for (int i = 0; i < 40; i++) {
            writes.add(mute.open("KV/Put"));
        }
        Buffer unfinished = EtcdWire.frame(new byte[2 * MIB]).slice(0, 2 * MIB);
        writes.forEach(write -> write.write(unfinished));
        assertThat(first.status()).isEqualTo(EtcdWire.BROKEN);

        put(KEY, 1);
        assertThat(bystander.next(WatchResponse.parser()).getEventsCount()).isOne();
    }

    @Test
    void aWatchTakesAnIdFragmentsProgressAndCancellation() throws Exception {
        start(1);
        put(KEY, MIB);
        put(KEY.concat(KEY), MIB);
        UnknownFieldSet id = EtcdRequests.field(7, 7);
        UnknownFieldSet fragments = EtcdRequests.field(8, 1);
        EtcdWire.Stream stream = watch(
                wire,
                WatchCreateRequest.newBuilder()
                        .setKey(KEY)
                        .setRangeEnd(EtcdRequests.ZERO)
                        .setPrevKv(true)
                        .mergeUnknownFields(id)
                        .mergeUnknownFields(fragments));
        wire.call(
                        "KV/DeleteRange",
                        DeleteRangeRequest.newBuilder()
                                .setKey(KEY)
                                .setRangeEnd(EtcdRequests.ZERO)
                                .build())
                .status();
        stream.send(PROGRESS);

        assertThat(describe(stream)).isEqualTo("watch 7 at 4: 1 events, fragment");
        assertThat(describe(stream)).isEqualTo("watch 7 at 4: 1 events");
        assertThat(describe(stream)).isEqualTo("watch -1 at 4: 0 events");
        stream.send(WatchRequest.newBuilder()
                .setCancelRequest(WatchCancelRequest.newBuilder().setWatchId(7))
                .build());
        assertThat(describe(stream)).isEqualTo("watch 7 at 4: 0 events, canceled");
    }

    @Test
    void progressIsNotReportedBelowAWatchsStart() throws Exception {
        start(1);
        ByteString other = ByteString.copyFromUtf8("other");
        EtcdWire.Stream stream =
                watch(wire, WatchCreateRequest.newBuilder().setKey(KEY).setStartRevision(4));

        stream.send(PROGRESS);
        for (int revision = 2; revision <= 4; revision++) {
            put(other, 1);
        }

        assertThat(describe(stream)).isEqualTo("watch -1 at 4: 0 events");
    }

    @Test
    void aWatchTakesTheEmptyKeyForTheLowestAndRefusesANegativeStart() throws Exception {
        start(1);
        EtcdWire.Stream stream = watch(wire, WatchCreateRequest.newBuilder());
        put(EtcdRequests.ZERO, 1);
        assertThat(describe(stream)).isEqualTo("watch 0 at 2: 1 events");

        stream.send(WatchRequest.newBuilder()
                .setCreateRequest(WatchCreateRequest.newBuilder().setKey(KEY).setStartRevision(-1))
                .build());
        WatchResponse refusal = stream.next(WatchResponse.parser());
        assertThat(refusal.getWatchId()).isEqualTo(-1);
        assertThat(refusal.getCancelReason()).isEqualTo("etcdserver: mvcc: required revision has been compacted");
    }

    @Test
    void anEmptyStoreHasASizeAndAQuota() throws Exception {
        start(1);
        StatusResponse status = wire.call("Maintenance/Status", StatusRequest.getDefaultInstance())
                .next(StatusResponse.parser());

        assertThat(status.getDbSize()).isEqualTo(status.getDbSizeInUse()).isEqualTo(4096);
        assertThat(status.getUnknownFields().getField(12).getVarintList().get(0))
                .isGreaterThan(4096);
    }

    @Test
    void npmsClientUnderstandsTheErrors() throws Exception {
        Etcdctl.assumeInstalled("node");
        Path packages = Path.of("../../target/npm/node_modules").toAbsolutePath();
        assumeTrue(Files.isDirectory(packages.resolve("etcd3")), "npm's etcd3 is not installed: .ci/run does that");
        start(1);
        ProcessBuilder script = new ProcessBuilder(
                "node", "src/test/js/etcd3.js", file.node(1).etcd().toString());
        script.environment().keySet().removeIf(name -> name.matches("(?i).*_PROXY"));
        script.environment().put("NODE_PATH", packages.toString());

        assertThat(Etcdctl.output(script)).contains("every check passed");
    }

    @Test
    void aClientThatEndsManyWatchesKeepsItsConnection() throws Exception {
        start(1);
        EtcdWire.Stream bystander = watch(wire, WatchCreateRequest.newBuilder().setKey(KEY));
        for (int i = 0; i < 250; i++) {
            watch(wire, WatchCreateRequest.newBuilder().setKey(KEY)).cancel();
        }

        put(KEY, 1);
        assertThat(bystander.next(WatchResponse.parser()).getEventsCount()).isOne();
    }

    @Test
    void aNodeWithoutAQuorumAnswersOnlyReadsThatMayBeStale() throws Exception {
        start(3);
        EtcdWire.Stream linearizable =
                wire.open("KV/Range", "hasleader", "true").send(GET).end();

        assertThat(wire.call("KV/Range", GET.toBuilder().setSerializable(true).build())
                        .next(RangeResponse.parser())
                        .getHeader()
                        .getRevision())
                .isOne();
        MemberListRequest vouched = MemberListRequest.newBuilder()
                .mergeUnknownFields(EtcdRequests.field(1, 1))
                .build();
        assertThat(wire.open("Cluster/MemberList", "hasleader", "true")
                        .send(vouched)
                        .end()
                        .status())
                .isEqualTo("14 etcdserver: no leader");
        assertThat(linearizable.status()).isEqualTo("14 etcdserver: no leader");
    }

    @Test
    void withTlsAClientMustShowACertificateOfTheClustersAuthority() throws Exception {
        Etcdctl.assumeInstalled("etcdctl");
        Certificates.make(dir, "127.0.0.1");
        Certificates.make(dir.resolve("foreign"));
        start(1, "tls: tls");
        Etcdctl etcd = new Etcdctl(file.nodes());
        String trusting = "put k v --insecure-transport=false --cacert=tls/ca.pem";
        String brief = " --command-timeout=500ms";

        assertThat(Etcdctl.output(etcd.process(trusting + " --cert=tls/client.pem --key=tls/client.key")
                        .directory(dir.toFile())))
                .isEqualTo("OK\n");
        List<Daemon> refused = new ArrayList<>();
        for (String command : List.of(
                "put k v", trusting, trusting + " --cert=foreign/tls/client.pem --key=foreign/tls/client.key")) {
            refused.add(Daemon.of(etcd.process(command + brief).directory(dir.toFile())));
        }
        for (Daemon run : refused) {
            assertThat(run.awaitExit()).as(run::output).isNotZero();
        }
    }

    @Test
    void theClusterCommandServesOnItsEtcdPortOrSaysWhyNot() throws Exception {
        int port = FreePorts.next();
        try (ServerSocket taken = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
            Invocation refused = Invocation.of(
                    "cluster", "--dir", dir, "--protocol", "zab", "--nodes", 1, "--etcd-port", taken.getLocalPort());
            assertThat(refused.err()).contains("--etcd-port", "can't listen");
            assertThat(refused.exit()).isEqualTo(2);
        }
        node = Daemon.here(
                "cluster",
                "--dir",
                dir,
                "--protocol",
                "zab",
                "--nodes",
                1,
                "--etcd-port",
                port,
                "--log-level",
                "error");
        node.await("etcd's API on 127.0.0.1:" + port);
        wire = new EtcdWire(vertx, port);
        assertThat(put(KEY, 1)).isEqualTo(EtcdWire.OK);

        Path path = dir.resolve(ClusterOption.FILE_NAME);
        String text = Files.readString(path);
        assertThatThrownBy(() ->
                        ClusterFile.read(Files.writeString(path, text.replace("etcd: 127.0.0.1", "etcd: 0.0.0.0"))))
                .hasMessageContaining("not a loopback address");
        assertThatThrownBy(() -> ClusterFile.read(Files.writeString(path, text.replace("application: etcd", ""))))
                .hasMessageContaining("has an 'etcd' address");
    }

    /** Starts the first node of a cluster. */
    private void start(int nodes, String... settings) throws Exception {
        file = Etcdctl.describeCluster(dir, "raft", nodes, settings);
        node = Daemon.here("node", "-c", dir, "--id", "n1", "--first-boot", "--log-level", "error");
        node.await(Daemon.NODE_READY);
        wire = connect();
    }

    private EtcdWire connect() {
        return new EtcdWire(vertx, file.node(1).etcd().port());
    }

    private String put(ByteString key, int bytes) {
        return wire.call(
                        "KV/Put",
                        PutRequest.newBuilder()
                                .setKey(key)
                                .setValue(ByteString.copyFrom(new byte[bytes]))
                                .build())
                .status();
    }

    private static EtcdWire.Stream watch(EtcdWire over, WatchCreateRequest.Builder request) throws Exception {
        EtcdWire.Stream stream = over.open("Watch/Watch")
                .send(WatchRequest.newBuilder().setCreateRequest(request).build());
        assertThat(stream.next(WatchResponse.parser()).getCreated()).isTrue();
        return stream;
    }

    private static String describe(EtcdWire.Stream stream) throws Exception {
        WatchResponse response = stream.next(WatchResponse.parser());
        return "watch " + response.getWatchId() + " at " + response.getHeader().getRevision() + ": "
                + response.getEventsCount() + " events"
                + (response.getUnknownFields().hasField(7) ? ", fragment" : "")
                + (response.getCanceled() ? ", canceled" : "");
    }
}
