package io.quorumlab.internal.node;

import io.quorumlab.api.Bytes;
import io.quorumlab.api.StateMachine;
import io.quorumlab.internal.storage.LogOp;
import io.quorumlab.spi.LogView;
import io.quorumlab.spi.Replica;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** Passes each event to several observers, in order. */
final class Observers implements NodeObserver {
    private static final ClassValue<Set<String>> OVERRIDDEN = new ClassValue<>() {
        @Override
        protected Set<String> computeValue(Class<?> type) {
            return Arrays.stream(type.getMethods())
                    .filter(method -> method.getDeclaringClass() != NodeObserver.class)
                    .map(Method::getName)
                    .collect(Collectors.toUnmodifiableSet());
        }
    };

    private final NodeObserver[] all;

    // The events of every message or entry go only to those that listen for them.
    private final NodeObserver[] writing;
    private final NodeObserver[] wrote;
    private final NodeObserver[] synced;
    private final NodeObserver[] sent;
    private final NodeObserver[] received;
    private final NodeObserver[] committed;
    private final NodeObserver[] applied;
    private final NodeObserver[] reached;
    private final NodeObserver[] turnEnded;

    Observers(List<NodeObserver> observers) {
        all = observers.stream()
                .flatMap(each -> Arrays.stream(each instanceof Observers group ? group.all : new NodeObserver[] {each}))
                .toArray(NodeObserver[]::new);
        writing = listeningFor("writing");
        wrote = listeningFor("wrote");
        synced = listeningFor("synced");
        sent = listeningFor("sent");
        received = listeningFor("received");
        committed = listeningFor("committed");
        applied = listeningFor("applied");
        reached = listeningFor("reached");
        turnEnded = listeningFor("turnEnded");
    }

    private NodeObserver[] listeningFor(String event) {
        NodeObserver[] found = new NodeObserver[all.length];
        int count = 0;
        for (NodeObserver each : all) {
            if (OVERRIDDEN.get(each.getClass()).contains(event)) {
                found[count++] = each;
            }
        }
        return Arrays.copyOf(found, count);
    }

    @Override
    public void recovered(LogView log) {
        for (NodeObserver each : all) {
            each.recovered(log);
        }
    }

    @Override
    public void writing(LogOp op) {
        for (NodeObserver each : writing) {
            each.writing(op);
        }
    }

    @Override
    public void wrote(LogOp op) {
        for (NodeObserver each : wrote) {
            each.wrote(op);
        }
    }

    @Override
    public void synced(long ops) {
        for (NodeObserver each : synced) {
            each.synced(ops);
        }
    }

    @Override
    public void sent(int to, Object message, Bytes frame) {
        for (NodeObserver each : sent) {
            each.sent(to, message, frame);
        }
    }

    @Override
    public void received(int from, Bytes frame) {
        for (NodeObserver each : received) {
            each.received(from, frame);
        }
    }

    @Override
    public void connected(long peers) {
        for (NodeObserver each : all) {
            each.connected(peers);
        }
    }

    @Override
    public void turnedAway() {
        for (NodeObserver each : all) {
            each.turnedAway();
        }
    }

    @Override
    public void campaigning(long round, String reason) {
        for (NodeObserver each : all) {
            each.campaigning(round, reason);
        }
    }

    @Override
    public void leading(long epoch) {
        for (NodeObserver each : all) {
            each.leading(epoch);
        }
    }

    @Override
    public void following(int leader) {
        for (NodeObserver each : all) {
            each.following(leader);
        }
    }

    @Override
    public void committed(long from, long through) {
        for (NodeObserver each : committed) {
            each.committed(from, through);
        }
    }

    @Override
    public void applied(long index, long session, long sequence, Bytes command, Bytes result) {
        for (NodeObserver each : applied) {
            each.applied(index, session, sequence, command, result);
        }
    }

    @Override
    public void reached(long index, StateMachine.Capture state) {
        for (NodeObserver each : reached) {
            each.reached(index, state);
        }
    }

    @Override
    public void checkpointed(long index, StateMachine.Capture state) {
        for (NodeObserver each : all) {
            each.checkpointed(index, state);
        }
    }

    @Override
    public void proposed(Bytes batch) {
        for (NodeObserver each : all) {
            each.proposed(batch);
        }
    }

    @Override
    public void writeArrived() {
        for (NodeObserver each : all) {
            each.writeArrived();
        }
    }

    @Override
    public void writeCommitted(long nanos) {
        for (NodeObserver each : all) {
            each.writeCommitted(nanos);
        }
    }

    @Override
    public void readArrived() {
        for (NodeObserver each : all) {
            each.readArrived();
        }
    }

    @Override
    public void readAnswered(long nanos) {
        for (NodeObserver each : all) {
            each.readAnswered(nanos);
        }
    }

    @Override
    public void dataLost(int node, String evidence) {
        for (NodeObserver each : all) {
            each.dataLost(node, evidence);
        }
    }

    @Override
    public void marked(String name) {
        for (NodeObserver each : all) {
            each.marked(name);
        }
    }

    @Override
    public void measured(String key, double value) {
        for (NodeObserver each : all) {
            each.measured(key, value);
        }
    }

    @Override
    public void turnEnded(Replica.Status status) {
        for (NodeObserver each : turnEnded) {
            each.turnEnded(status);
        }
    }
}
