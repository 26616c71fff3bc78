package io.quorumlab.internal.cli.cluster;

import io.quorumlab.api.Bytes;
import io.quorumlab.api.MembershipChange;
import io.quorumlab.api.NodeStatus;
import io.quorumlab.api.Nodes;
import io.quorumlab.api.Outcome;
import io.quorumlab.api.ReadMode;
import io.quorumlab.internal.config.Place;
import io.quorumlab.internal.kv.KvApplication;
import io.quorumlab.kv.KvCommand;
import io.quorumlab.spi.Capability;
import io.quorumlab.vertx.ClusterClient;
import io.quorumlab.vertx.ClusterFile;
import io.vertx.core.Future;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletionException;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A running cluster as a command sees it: each call blocks, and throws a {@link Failure} unless it is done. */
public record BlockingClient(ClusterFile file, ClusterClient client, Duration timeout) implements AutoCloseable {
    private static final Duration POLL = Duration.ofMillis(50);

    /** An operation that was not done, or whose outcome is unknown. */
    static final class Failure extends IOException {
        private static final long serialVersionUID = 1;

        private final boolean isInDoubt;

        Failure(String reason, boolean isInDoubt) {
            super(reason);
            this.isInDoubt = isInDoubt;
        }

        boolean isInDoubt() {
            return isInDoubt;
        }
    }

    public static BlockingClient open(ClusterFile file, Duration timeout) throws IOException {
        try {
            return new BlockingClient(
                    file, RunningNode.join(file.client().timeout(timeout).open()), timeout);
        } catch (CompletionException e) {
            if (e.getCause() instanceof IOException cause) {
                throw cause;
            }
            throw e;
        }
    }

    public Bytes submit(KvCommand write) throws Failure {
        return result(client.submit(encode(write)));
    }

    public Bytes read(KvCommand query, @Nullable ReadMode mode) throws Failure {
        boolean hasIndex = file.protocol().capabilities().contains(Capability.READ_INDEX);
        return result(client.read(encode(query), mode != null ? mode : hasIndex ? ReadMode.READ_INDEX : ReadMode.LOG));
    }

    public void transfer(int node) throws Failure {
        result(client.transferLeadership(node));
    }

    ClusterStatus status() {
        List<Future<ClusterStatus.Answer>> answers = file.nodes().stream()
                .map(node -> client.status(node.id())
                        .map(status -> new ClusterStatus.Answer(node, status, ""))
                        .otherwise(
                                failure -> new ClusterStatus.Answer(node, null, String.valueOf(failure.getMessage()))))
                .toList();
        return new ClusterStatus(answers.stream().map(answer -> answer.await()).toList());
    }

    /** The members as the leader has them. */
    public MemberList members() throws Failure {
        return awaitMembers(leader -> true).orElseThrow(() -> new Failure("no node that answers leads", false));
    }

    MemberList change(MembershipChange change) throws Failure {
        long joining = change.addVoters() | change.addLearners();
        for (int node = Nodes.first(joining); node != Nodes.NONE; node = Nodes.next(joining, node)) {
            Future<NodeStatus> status = client.status(node);
            if (status.otherwiseEmpty().await() == null) {
                throw new Failure(
                        Nodes.name(node) + " must be running before it is added: "
                                + status.cause().getMessage(),
                        false);
            }
        }
        result(client.changeMembership(change));
        // A leader that has removed itself is soon followed by another.
        return awaitMembers(leader -> (leader.membership().members() & (joining | change.remove())) == joining)
                .orElseThrow(() -> new Failure("the change is committed, but no node that answers leads", true));
    }

    @Override
    public void close() {
        client.close().await();
    }

    private Optional<MemberList> awaitMembers(Predicate<NodeStatus> isCurrent) {
        long began = System.nanoTime();
        while (true) {
            Optional<NodeStatus> leader = status().leader().filter(isCurrent);
            if (leader.isPresent() || System.nanoTime() - began > timeout.toNanos()) {
                return leader.map(status -> new MemberList(file, status));
            }
            LockSupport.parkNanos(POLL.toNanos());
        }
    }

    private Bytes encode(KvCommand command) {
        if (!(file.application() instanceof KvApplication)) {
            throw Place.of("kv")
                    .mistake(
                            "this cluster runs the application '"
                                    + file.application().name() + "'",
                            "Only status, members and transfer work on it.");
        }
        Bytes encoded = command.encode();
        if (encoded.length() > file.limits().commandBytes()) {
            throw Place.of("kv")
                    .mistake(
                            "the key and value take more than the limit of "
                                    + file.limits().commandBytes() + " bytes",
                            "Store less, or raise limits.command-size in the cluster file.");
        }
        return encoded;
    }

    private static Bytes result(Future<Outcome> future) throws Failure {
        Outcome outcome = future.await();
        if (outcome instanceof Outcome.Done done) {
            return done.result();
        }
        throw outcome instanceof Outcome.NotDone notDone
                ? new Failure(notDone.reason(), false)
                : new Failure(((Outcome.Unknown) outcome).reason(), true);
    }
}
