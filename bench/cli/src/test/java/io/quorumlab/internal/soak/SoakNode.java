package io.quorumlab.internal.soak;

import io.quorumlab.api.Bytes;
import io.quorumlab.api.Limits;
import io.quorumlab.api.Outcome;
import io.quorumlab.api.ReadMode;
import io.quorumlab.internal.kv.KvApplication;
import io.quorumlab.kv.KvCommand;
import io.quorumlab.kv.KvStore;
import io.quorumlab.spi.Rng;
import io.quorumlab.vertx.ClusterMember;
import io.quorumlab.vertx.MemberBuilder;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicLong;

/** One member of {@link SnapshotSoak}'s cluster. It answers each line of its input with a number, and ends with it. */
final class SoakNode {
    private static final int OUTSTANDING_BYTES = 1 << 20;

    private final ClusterMember member;
    private long serial;

    private SoakNode(ClusterMember member) {
        this.member = member;
    }

    /** The arguments are the protocol, the id, the folder and each founder's port. */
    public static void main(String[] args) throws IOException, InterruptedException {
        MemberBuilder builder = ClusterMember.builder(args[0], "soak", Integer.parseInt(args[1]));
        for (int node = 1; node + 2 < args.length; node++) {
            builder.founder(node, Integer.parseInt(args[node + 2]));
        }
        SoakNode node = new SoakNode(builder.folder(Path.of(args[2]))
                .firstBoot(true)
                .limits(Limits.DEFAULT.withQuotaBytes(Runtime.getRuntime().maxMemory() * 21 / 100))
                .start(new KvStore())
                .await());
        BufferedReader in = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        for (String line = in.readLine(); line != null; line = in.readLine()) {
            System.out.println(node.answer(line.split(" ", -1)));
        }
        node.member.close().await();
    }

    private long answer(String[] words) throws InterruptedException {
        return switch (words[0]) {
            case "write" -> write(Integer.parseInt(words[1]), Integer.parseInt(words[2]), Integer.parseInt(words[3]));
            case "digest" -> digest(Integer.parseInt(words[1]));
            case "leader" -> member.status().await().leader();
            case "epoch" -> member.status().await().epoch();
            case "applied" -> member.status().await().appliedIndex();
            default -> throw new IllegalArgumentException(words[0]);
        };
    }

    /** Returns how many were acknowledged. */
    private long write(int count, int keys, int valueBytes) throws InterruptedException {
        int outstanding = Math.min(2048, OUTSTANDING_BYTES / valueBytes);
        Semaphore room = new Semaphore(outstanding);
        AtomicLong acknowledged = new AtomicLong();
        for (int i = 0; i < count; i++) {
            Bytes value =
                    Bytes.wrap(ByteBuffer.allocate(valueBytes).putLong(++serial).array());
            room.acquire();
            member.submit(new KvCommand.Put(KvApplication.key((int) (serial % keys)), value).encode())
                    .onComplete(result -> {
                        acknowledged.addAndGet(result.result() instanceof Outcome.Done ? 1 : 0);
                        room.release();
                    });
        }
        room.acquire(outstanding);
        return acknowledged.get();
    }

    private long digest(int keys) {
        long digest = 0;
        for (int rank = 0; rank < keys; rank++) {
            Outcome outcome = member.read(new KvCommand.Get(KvApplication.key(rank)).encode(), ReadMode.LOCAL)
                    .await();
            digest = Rng.mix(digest + ((Outcome.Done) outcome).result().crc32c());
        }
        return digest;
    }
}
