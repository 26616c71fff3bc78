package io.quorumlab.etcd.store;

import io.quorumlab.api.BoundedStateMachine;
import io.quorumlab.api.Bytes;
import io.quorumlab.spi.MalformedException;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;

/** Applies encoded {@link Command}s, and answers with encoded {@link Result}s. */
public final class CoordinationStore implements BoundedStateMachine {
    private final StoreLimits wanted;
    private final List<Runnable> listeners = new CopyOnWriteArrayList<>();
    private volatile State state;

    /** A store that may grow to its node's quota. */
    public CoordinationStore() {
        this.wanted = StoreLimits.DEFAULT.withStateBytes(Long.MAX_VALUE);
        this.state = State.empty(StoreLimits.DEFAULT);
    }

    /** A store with these limits, as far as its node's quota allows. */
    public CoordinationStore(StoreLimits limits) {
        this.wanted = limits;
        this.state = State.empty(limits);
    }

    /** What this node has applied so far. Any thread may ask. */
    public State state() {
        return state;
    }

    /**
     * Calls {@code listener} after each change of {@link #state}. That is inside the node's turn, or on the thread that restores
     * a snapshot, so it should only schedule its work.
     */
    public void onChange(Runnable listener) {
        listeners.add(listener);
    }

    @Override
    public Bytes apply(Bytes encoded) {
        return answer(encoded, command -> {
            Transition.Ending ending = new Transition(state, state.limits.answerBytes()).run(command);
            if (ending.state().step() != state.step()) {
                publish(ending.state());
            }
            return ending.result();
        });
    }

    @Override
    public Bytes query(Bytes encoded) {
        return answer(encoded, command -> state.read(command, state.limits.answerBytes()));
    }

    @Override
    public String applicationName() {
        return "etcd";
    }

    @Override
    public Origin originOf(Bytes encoded) {
        try {
            Command.decode(encoded);
            return Origin.OWN;
        } catch (MalformedException e) {
            return Origin.FOREIGN;
        }
    }

    @Override
    public Bytes boundsFor(long quotaBytes) {
        return wanted.within(quotaBytes).encode();
    }

    @Override
    public void setBounds(Bytes bounds) {
        state = state.with(StoreLimits.decode(bounds));
    }

    @Override
    public long sizeBytes() {
        State present = state;
        return present.bytes() + present.history.bytes();
    }

    @Override
    public Capture capture() {
        State frozen = state;
        return out -> StateCodec.write(frozen, out);
    }

    @Override
    public void restore(InputStream in) throws IOException {
        publish(StateCodec.read(in, state.limits));
    }

    private Bytes answer(Bytes encoded, Function<Command, Result> action) {
        Command command;
        try {
            command = Command.decode(encoded);
        } catch (MalformedException e) {
            return new Result.Failed(state.revision(), Failure.MALFORMED).encode();
        }
        return action.apply(command).encode();
    }

    private void publish(State next) {
        state = next;
        listeners.forEach(Runnable::run);
    }
}
