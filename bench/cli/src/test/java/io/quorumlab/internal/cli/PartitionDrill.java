package io.quorumlab.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.quorumlab.api.Bytes;
import io.quorumlab.api.Nodes;
import io.quorumlab.api.Outcome;
import io.quorumlab.api.ReadMode;
import io.quorumlab.internal.cli.cluster.BlockingClient;
import io.quorumlab.internal.cli.cluster.ClusterOption;
import io.quorumlab.kv.KvCommand;
import io.quorumlab.kv.KvStore;
import io.quorumlab.vertx.ClusterClient;
import io.quorumlab.vertx.ClusterFile;
import io.quorumlab.vertx.ClusterMember;
import io.quorumlab.vertx.MemberBuilder;
import io.quorumlab.vertx.Tls;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.net.PemKeyCertOptions;
import io.vertx.core.net.PemTrustOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Cuts a leader off with nftables while writes are under way, and heals it. Runs inside {@link NamespacesTest}. */
final class PartitionDrill {
    private static final Bytes KEY = Bytes.utf8("tokens");
    private static final Bytes GET = new KvCommand.Get(KEY).encode();
    private static final Duration PATIENCE = Duration.ofSeconds(60);

    private final ClusterFile file;
    private final BlockingClient cluster;
    private final List<Future<Outcome>> writes = new ArrayList<>();

    private PartitionDrill(ClusterFile file, BlockingClient cluster) {
        this.file = file;
        this.cluster = cluster;
    }

    /** Runs {@code node} for one id in each of several clusters, since most of a JVM's cost is its start. */
    static final class Host {
        private Host() {}

        /** Takes the id, and then cluster files. */
        public static void main(String[] args) throws InterruptedException {
            for (String path : List.of(args).subList(1, args.length)) {
                Daemon.here("node", "-c", path, "--id", args[0], "--first-boot").await(Daemon.NODE_READY);
            }
            System.out.println(Daemon.NODE_READY);
        }
    }

    /** Takes a folder that holds {@code tls}, and then protocols. The nodes end with this process's namespace. */
    public static void main(String[] args) {
        List<Daemon> hosts = new ArrayList<>();
        try {
            List<Path> paths = new ArrayList<>();
            for (int at = 1; at < args.length; at++) {
                paths.add(describe(Files.createDirectory(Path.of(args[0], args[at])), args[at], 7000 + at));
            }
            for (int id = 1; id <= 3; id++) {
                ProcessBuilder command = Invocation.java(Host.class, Invocation.join(List.of(id), paths.toArray()));
                command.command().addAll(0, List.of("ip", "netns", "exec", Nodes.name(id)));
                hosts.add(Daemon.of(command));
            }
            for (Daemon host : hosts) {
                host.await(Daemon.NODE_READY);
            }
            leaveLoopback(Path.of(args[0]), args[1]);
            for (Path path : paths) {
                try (BlockingClient cluster = BlockingClient.open(ClusterFile.read(path), PATIENCE)) {
                    new PartitionDrill(cluster.file(), cluster).run();
                }
            }
        } catch (Exception | AssertionError failure) {
            hosts.forEach(host -> System.out.println(host.output()));
            failure.printStackTrace();
            System.exit(1);
        }
        System.exit(0);
    }

    private static Path describe(Path dir, String protocol, int port) throws IOException {
        return Files.writeString(dir.resolve(ClusterOption.FILE_NAME), """
                format: 1
                cluster: drill
                protocol: %1$s
                founders: [n1, n2, n3]
                nodes: {n1: 192.0.2.1:%2$s, n2: 192.0.2.2:%2$s, n3: 192.0.2.3:%2$s}
                tls: ../tls
                """.formatted(protocol, port));
    }

    /** What needs an address beyond loopback, and so can be tried only here. */
    private static void leaveLoopback(Path dir, String protocol) throws Exception {
        Path path = Files.writeString(dir.resolve(ClusterOption.FILE_NAME), """
                format: 1
                cluster: drill
                protocol: %s
                founders: [n4]
                nodes: {n4: {address: 192.0.2.254:7001, http: 192.0.2.254:9001}}
                tls: tls
                """.formatted(protocol));
        MemberBuilder plain = ClusterMember.builder(protocol, "plain", 1)
                .founder(1, "192.0.2.254", 7002)
                .folder(dir.resolve("plain"))
                .firstBoot(true);
        assertThatThrownBy(() -> plain.start(new KvStore()).await()).hasMessageContaining("is not on loopback");
        plain.allowPlaintext().start(new KvStore()).await().close().await();

        try (Daemon node = Daemon.here("node", "-c", path, "--id", "n4", "--first-boot", "--log-level", "error")) {
            node.await(Daemon.NODE_READY);
            Tls files = Tls.in(dir.resolve("tls"), "client");
            HttpClientOptions anonymous = new HttpClientOptions()
                    .setSsl(true)
                    .setTrustOptions(
                            new PemTrustOptions().addCertPath(files.authority().toString()));
            HttpClientOptions known = new HttpClientOptions(anonymous)
                    .setKeyCertOptions(new PemKeyCertOptions()
                            .setCertPath(files.certificate().toString())
                            .setKeyPath(files.key().toString()));
            Vertx vertx = Vertx.vertx();
            // A JVM's first TLS handshake loads so much that a busy machine can miss the listener's deadline.
            servesMetrics(vertx, known);
            assertThat(Stream.of(known, anonymous, new HttpClientOptions())
                            .map(options -> servesMetrics(vertx, options)))
                    .containsExactly(true, false, false);
            vertx.close().await();
        }
    }

    private static boolean servesMetrics(Vertx vertx, HttpClientOptions options) {
        HttpClient client = vertx.createHttpClient(options);
        return client.request(HttpMethod.GET, 9001, "192.0.2.254", "/metrics")
                .compose(request -> request.send())
                .map(response -> response.statusCode() == 200)
                .otherwise(false)
                .eventually(client::close)
                .await();
    }

    private void run() throws Exception {
        append().await();
        int old = cluster.members().leader().node();
        ClusterClient stranded = clientOf(old, Duration.ofMillis(300));
        // Until it is connected and has a session, so that what fails below fails for the partition.
        Bytes harmless = new KvCommand.Delete(Bytes.EMPTY).encode();
        while (!(stranded.submit(harmless).await() instanceof Outcome.Done)) {
            cluster.transfer(old);
        }

        System.out.println(file.protocol().name() + ": cutting off " + Nodes.name(old));
        Future<?> underWay = append();
        for (int id = 1; id <= 3; id++) {
            String others = id == old ? "192.0.2.1-192.0.2.3" : "192.0.2." + old;
            String rule = "add rule ip drill input ip saddr " + others + " tcp %s " + port() + " drop;";
            nft(id, rule.formatted("dport") + rule.formatted("sport"));
        }
        Future<Outcome> lost = stranded.submit(harmless);
        Future.all(underWay, append()).await();
        assertThat(stranded.read(GET, ReadMode.READ_INDEX).await()).isNotInstanceOf(Outcome.Done.class);
        assertThat(lost.await()).isNotInstanceOf(Outcome.Done.class);
        stranded.close().await();
        assertThat(tokensOn(old)).hasSizeLessThan(writes.size());
        int successor = cluster.members().leader().node();
        assertThat(successor).isNotEqualTo(old);

        System.out.println(file.protocol().name() + ": healing");
        underWay = append();
        for (int id = 1; id <= 3; id++) {
            nft(id, "flush chain ip drill input");
        }
        underWay.await();
        cluster.transfer(old);
        append().await();

        assertThat(Future.all(writes).await().list()).hasOnlyElementsOfType(Outcome.Done.class);
        List<String> agreed = tokens(cluster.read(new KvCommand.Get(KEY), ReadMode.LOG));
        assertThat(agreed)
                .containsExactlyInAnyOrderElementsOf(IntStream.range(0, writes.size())
                        .mapToObj(Integer::toString)
                        .toList());
        for (int id = 1; id <= 3; id++) {
            List<String> own;
            do {
                own = tokensOn(id);
            } while (own.size() < agreed.size());
            assertThat(own).isEqualTo(agreed);
        }
        System.out.printf(
                "%s survived: n%d was cut off, n%d took over, and each node holds all %d writes once%n",
                file.protocol().name(), old, successor, agreed.size());
    }

    /** Begins a burst of writes, each of which appends its own number. */
    private Future<?> append() {
        for (int left = 100; left > 0; left--) {
            Bytes token = Bytes.utf8(writes.size() + " ");
            writes.add(cluster.client().submit(new KvCommand.Append(KEY, token).encode()));
        }
        return Future.all(List.copyOf(writes));
    }

    private List<String> tokensOn(int node) {
        ClusterClient client = clientOf(node, PATIENCE);
        Outcome outcome = client.read(GET, ReadMode.LOCAL).await();
        client.close().await();
        return tokens(((Outcome.Done) outcome).result());
    }

    /** A client that knows only one node. No rule stands between clients and nodes. */
    private ClusterClient clientOf(int node, Duration timeout) {
        return ClusterClient.builder(file.protocol().name(), file.cluster())
                .node(node, "192.0.2." + node, port())
                .tls(Tls.in(file.tls(), "client"))
                .timeout(timeout)
                .open()
                .await();
    }

    private int port() {
        return file.node(1).address().port();
    }

    private static List<String> tokens(Bytes result) {
        return List.of(KvCommand.valueOf(result).asUtf8().split(" "));
    }

    private static void nft(int node, String command) throws Exception {
        if (!Daemon.succeeds("ip", "netns", "exec", Nodes.name(node), "nft", command)) {
            throw new IOException("nft refused '" + command + "'");
        }
    }
}
