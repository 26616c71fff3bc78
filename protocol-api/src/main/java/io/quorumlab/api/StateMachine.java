package io.quorumlab.api;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;

/**
 * The application's replicated state. Every replica applies the same commands in the same order, so each method must
 * be deterministic: no clock, no randomness, no iteration in an order that differs between JVMs.
 *
 * <p>Calls never overlap. {@link #apply}, {@link #query} and {@link #capture} run on the node's event loop and must not
 * block. An exception from any of them stops the node, so report a bad command in the result.
 */
public interface StateMachine {
    /**
     * Applies a committed command and returns the reply. A command that its client retried is applied once. After a
     * restart the node restores its last snapshot into a new instance and applies the later commands again.
     *
     * @param command a view into a larger batch; {@link Bytes#compact} any part that is kept
     */
    Bytes apply(Bytes command);

    /** Answers a read without changing the state. */
    Bytes query(Bytes query);

    /** Freezes the present state, cheaply. The result is written on another thread while commands go on. */
    Capture capture();

    /** Replaces the whole state with what a {@link Capture} wrote. May run on another thread, and may block. */
    void restore(InputStream in) throws IOException;

    /**
     * A name for this kind of state that never changes, or empty for none. The data folder records it, and refuses a
     * state machine of any other name, which would misread the data and then replace it with its own snapshot.
     */
    default String applicationName() {
        return "";
    }

    /**
     * Says, without applying it, whether a command is in this application's encoding. A node asks before it takes on a
     * folder that records no {@link #applicationName}, and refuses one whose commands are mostly foreign.
     */
    default Origin originOf(Bytes command) {
        return Origin.UNKNOWN;
    }

    /** Whose encoding a command is in. */
    enum Origin {
        OWN,
        FOREIGN,
        UNKNOWN
    }

    /** The state at one moment, unaffected by later commands. */
    @FunctionalInterface
    interface Capture {
        /** Writes the state, without closing {@code out}. Equal states write equal bytes: checkers compare them. */
        void writeTo(OutputStream out) throws IOException;
    }
}
