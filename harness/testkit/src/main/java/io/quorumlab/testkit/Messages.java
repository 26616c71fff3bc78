package io.quorumlab.testkit;

import io.quorumlab.api.Nodes;
import io.quorumlab.internal.node.PeerMessage;
import java.util.List;
import java.util.function.Predicate;

/**
 * Names some messages: {@code Messages.of(Vote.class).from(b).to(a).where(Vote::granted)}. A message from a node to
 * itself never crosses a link; hold it back with {@link ScriptedNode#holdSyncs}.
 *
 * @param <T> their type
 */
public final class Messages<T> {
    private final Class<T> type;
    private final Predicate<Envelope<T>> test;
    private final String description;

    private Messages(Class<T> type, Predicate<Envelope<T>> test, String description) {
        this.type = type;
        this.test = test;
        this.description = description;
    }

    /** Every message, the node's own for snapshots and follower reads included. */
    public static Messages<Object> any() {
        return new Messages<>(Object.class, envelope -> true, "message");
    }

    public static <T> Messages<T> of(Class<T> type) {
        return new Messages<>(type, envelope -> true, type.getSimpleName());
    }

    /** The pieces of a snapshot that one node sends to another. */
    public static Messages<?> snapshotChunks() {
        return of(PeerMessage.ChunkReply.class);
    }

    public Messages<T> from(ScriptedNode... senders) {
        long set = ScriptedNode.set(senders);
        return and(envelope -> Nodes.contains(set, envelope.from()), "from " + Nodes.names(set));
    }

    public Messages<T> to(ScriptedNode... receivers) {
        long set = ScriptedNode.set(receivers);
        return and(envelope -> Nodes.contains(set, envelope.to()), "to " + Nodes.names(set));
    }

    /** Those whose sender and receiver are both among {@code nodes}. */
    public Messages<T> among(ScriptedNode... nodes) {
        return from(nodes).to(nodes);
    }

    public Messages<T> where(Predicate<? super T> condition) {
        return and(envelope -> condition.test(envelope.message()), "that meets the condition");
    }

    public Messages<T> except(Messages<?> others) {
        return and(envelope -> !others.matches(envelope), "except any " + others);
    }

    /** Just this sending. */
    public static Messages<Object> exactly(Envelope<?> sent) {
        return any().and(envelope -> envelope.id() == sent.id(), sent.toString());
    }

    boolean matches(Envelope<?> envelope) {
        return type.isInstance(envelope.message()) && test.test(typed(envelope));
    }

    List<Envelope<T>> select(List<Envelope<?>> envelopes) {
        return envelopes.stream().filter(this::matches).map(this::typed).toList();
    }

    private Envelope<T> typed(Envelope<?> sent) {
        return new Envelope<>(sent.id(), sent.from(), sent.to(), type.cast(sent.message()), sent.frame());
    }

    private Messages<T> and(Predicate<Envelope<T>> more, String words) {
        return new Messages<>(type, test.and(more), description + " " + words);
    }

    @Override
    public String toString() {
        return description;
    }
}
