package io.quorumlab.internal.node;

import io.quorumlab.api.Bytes;
import io.quorumlab.api.Membership;
import io.quorumlab.internal.storage.LogOp;
import io.quorumlab.spi.Codec;
import io.quorumlab.spi.Configuration;
import io.quorumlab.spi.Decoder;
import io.quorumlab.spi.Encoder;
import io.quorumlab.spi.Replica;
import io.quorumlab.spi.Snapshot;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;

/**
 * Plays an {@link EventWriter}'s batches to an observer, over a copy of the node's log. The observer sees what it would
 * beside the node, but for the state machine and the frames received.
 */
public final class EventReader {
    private static final List<NodeEvent> EVENTS = List.of(NodeEvent.values());

    private final Codec<?> codec;
    private final NodeObserver observer;
    private final MemoryLog log;
    private final ArrayDeque<LogOp> unreported = new ArrayDeque<>();
    private Bytes lastFrame = Bytes.EMPTY;
    private Object lastMessage = Bytes.EMPTY;

    public EventReader(Codec<?> codec, Membership founding, NodeObserver observer) {
        this.codec = codec;
        this.observer = observer;
        this.log = new MemoryLog(founding);
    }

    public void play(Bytes batch) {
        Decoder in = new Decoder(batch);
        while (in.remaining() > 0) {
            play(in.choice(EVENTS), in);
        }
    }

    /** Shows the observer a digest in place of the state that the node ended with. */
    public void end(EventWriter.Digest digest) {
        observer.checkpointed(
                digest.index(), new Encoder().number(digest.checksum()).toBytes()::writeTo);
    }

    private void play(NodeEvent event, Decoder in) {
        switch (event) {
            case BASE -> log.adopt(new Snapshot(in.number(), in.number()), history(in));
            case FOUND -> log.put(in.number(), in.entry());
            case RECOVERED -> {
                log.setHardState(in.bytes());
                observer.recovered(log);
            }
            case WRITING -> write(LogOp.CODEC.decode(in));
            case WROTE -> observer.wrote(unreported.removeFirst());
            case SYNCED -> observer.synced(in.number());
            case SENT -> observer.sent(in.node(), decode(in.bytes()), lastFrame);
            case SENT_AGAIN -> observer.sent(in.node(), lastMessage, lastFrame);
            case CAMPAIGNING -> observer.campaigning(in.number(), in.text());
            case LEADING -> observer.leading(in.number());
            case FOLLOWING -> observer.following(in.node());
            case COMMITTED -> observer.committed(in.number(), in.number());
            case APPLIED ->
                observer.applied(
                        in.number(), in.number(), in.number(), in.bytes().compact(), in.bytes());
            case REACHED -> observer.reached(in.number(), NodeObserver.ELSEWHERE);
            case CHECKPOINTED -> observer.checkpointed(in.number(), NodeObserver.ELSEWHERE);
            case PROPOSED -> observer.proposed(in.bytes());
            case WRITE_ARRIVED -> observer.writeArrived();
            case WRITE_COMMITTED -> observer.writeCommitted(in.number());
            case READ_ARRIVED -> observer.readArrived();
            case READ_ANSWERED -> observer.readAnswered(in.number());
            case DATA_LOST -> observer.dataLost(in.node(), in.text());
            case MARKED -> observer.marked(in.text());
            case MEASURED -> observer.measured(in.text(), Double.longBitsToDouble(in.number()));
            case TURN_ENDED -> observer.turnEnded(new Replica.Status(in.text(), in.number()));
        }
    }

    /** An adoption changes the copy by the {@link NodeEvent#BASE} that follows it. */
    private void write(LogOp op) {
        if (op instanceof LogOp.Put put) {
            log.put(put.index(), put.entry());
        } else if (op instanceof LogOp.TruncateFrom truncation) {
            log.truncateFrom(truncation.index());
        } else if (op instanceof LogOp.SetHardState set) {
            log.setHardState(set.state());
        }
        unreported.add(op);
        observer.writing(op);
    }

    private Object decode(Bytes frame) {
        Decoder in = new Decoder(frame);
        int tag = in.tag();
        lastFrame = frame;
        if (tag == Frames.PROTOCOL) {
            in.number(); // The sender's count of durable groups.
            lastMessage = codec.decode(in);
        } else {
            lastMessage = Frames.decode(tag, in);
        }
        return lastMessage;
    }

    private static List<Configuration> history(Decoder in) {
        List<Configuration> history = new ArrayList<>();
        for (int left = in.count(); left > 0; left--) {
            history.add(new Configuration(in.number(), in.membership()));
        }
        return history;
    }
}
