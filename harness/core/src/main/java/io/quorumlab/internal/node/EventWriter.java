package io.quorumlab.internal.node;

import io.quorumlab.api.Bytes;
import io.quorumlab.api.StateMachine;
import io.quorumlab.internal.storage.LogOp;
import io.quorumlab.spi.Configuration;
import io.quorumlab.spi.Encoder;
import io.quorumlab.spi.Entry;
import io.quorumlab.spi.LogView;
import io.quorumlab.spi.Replica;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.zip.CRC32C;
import java.util.zip.CheckedOutputStream;
import org.jspecify.annotations.Nullable;

/**
 * Encodes what a node does, for an {@link EventReader} in another process. Events leave in batches, each before any
 * write, frame or reply that depends on it. So whenever the process is killed, all that it did to the world has been told.
 */
public final class EventWriter implements NodeObserver {
    private final Consumer<Bytes> batches;
    private final Encoder out = new Encoder(4096);
    private @Nullable LogView log;
    private Replica.@Nullable Status status;
    private Bytes lastFrame = Bytes.EMPTY;
    private long stateIndex;
    private StateMachine.@Nullable Capture state;

    /** The digest of the state after an index. */
    public record Digest(long index, long checksum) {}

    /** {@code batches} must not return until the batch would outlive this process. */
    public EventWriter(Consumer<Bytes> batches) {
        this.batches = batches;
    }

    /** Once the node has stopped. Empty if it was loading a snapshot. */
    public Optional<Digest> digest() throws IOException {
        if (state == null) {
            return Optional.empty();
        }
        CheckedOutputStream sum = new CheckedOutputStream(OutputStream.nullOutputStream(), new CRC32C());
        state.writeTo(sum);
        return Optional.of(new Digest(stateIndex, sum.getChecksum().getValue()));
    }

    @Override
    public void recovered(LogView recovered) {
        log = recovered;
        writeBase();
        for (long index = recovered.baseIndex() + 1; index <= recovered.lastIndex(); index++) {
            Entry entry = recovered.get(index);
            if (entry != null) {
                begin(NodeEvent.FOUND).number(index).entry(entry);
            }
        }
        begin(NodeEvent.RECOVERED).bytes(recovered.hardState());
    }

    @Override
    public void writing(LogOp op) {
        LogOp.CODEC.encode(op, begin(NodeEvent.WRITING));
        if (op instanceof LogOp.Adopt adoption) {
            writeBase();
            state = adoption.snapshot().index() > stateIndex ? null : state;
        }
    }

    @Override
    public void wrote(LogOp op) {
        begin(NodeEvent.WROTE);
        // The disk may get it before the turn ends.
        flush();
    }

    @Override
    public void synced(long ops) {
        begin(NodeEvent.SYNCED).number(ops);
    }

    @Override
    public void sent(int to, Object message, Bytes frame) {
        if (frame.equals(lastFrame)) {
            begin(NodeEvent.SENT_AGAIN).node(to);
        } else {
            lastFrame = frame;
            begin(NodeEvent.SENT).node(to).bytes(frame);
        }
    }

    @Override
    public void campaigning(long round, String reason) {
        begin(NodeEvent.CAMPAIGNING).number(round).text(reason);
    }

    @Override
    public void leading(long epoch) {
        begin(NodeEvent.LEADING).number(epoch);
    }

    @Override
    public void following(int leader) {
        begin(NodeEvent.FOLLOWING).node(leader);
    }

    @Override
    public void committed(long from, long through) {
        begin(NodeEvent.COMMITTED).number(from).number(through);
    }

    @Override
    public void applied(long index, long session, long sequence, Bytes command, Bytes result) {
        begin(NodeEvent.APPLIED).number(index).number(session).number(sequence);
        out.bytes(command).bytes(result);
    }

    @Override
    public void reached(long index, StateMachine.Capture present) {
        stateIndex = index;
        state = present;
        begin(NodeEvent.REACHED).number(index);
    }

    @Override
    public void checkpointed(long index, StateMachine.Capture present) {
        stateIndex = index;
        state = present;
        begin(NodeEvent.CHECKPOINTED).number(index);
    }

    @Override
    public void proposed(Bytes batch) {
        begin(NodeEvent.PROPOSED).bytes(batch);
    }

    @Override
    public void writeArrived() {
        begin(NodeEvent.WRITE_ARRIVED);
    }

    @Override
    public void writeCommitted(long nanos) {
        begin(NodeEvent.WRITE_COMMITTED).number(nanos);
    }

    @Override
    public void readArrived() {
        begin(NodeEvent.READ_ARRIVED);
    }

    @Override
    public void readAnswered(long nanos) {
        begin(NodeEvent.READ_ANSWERED).number(nanos);
    }

    @Override
    public void dataLost(int node, String evidence) {
        begin(NodeEvent.DATA_LOST).node(node).text(evidence);
    }

    @Override
    public void marked(String name) {
        begin(NodeEvent.MARKED).text(name);
    }

    @Override
    public void measured(String key, double value) {
        begin(NodeEvent.MEASURED).text(key).number(Double.doubleToLongBits(value));
    }

    @Override
    public void turnEnded(Replica.Status now) {
        if (out.size() > 0 || !now.equals(status)) {
            status = now;
            begin(NodeEvent.TURN_ENDED).text(now.role()).number(now.epoch());
            flush();
        }
    }

    /** Where the log in memory starts, and the memberships up to there, the latest first. */
    private void writeBase() {
        LogView view = Objects.requireNonNull(log);
        List<Configuration> history = new ArrayList<>();
        for (long index = view.baseIndex(); index >= 0; ) {
            Configuration configuration = view.configurationAt(index);
            history.add(configuration);
            index = configuration.index() - 1;
        }
        begin(NodeEvent.BASE).number(view.baseIndex()).number(view.stampAt(view.baseIndex()));
        out.number(history.size());
        history.forEach(each -> out.number(each.index()).membership(each.membership()));
    }

    @SuppressWarnings("EnumOrdinal") // The reader runs the same jar.
    private Encoder begin(NodeEvent event) {
        return out.tag(event.ordinal());
    }

    private void flush() {
        batches.accept(out.toBytes());
        out.clear();
    }
}
