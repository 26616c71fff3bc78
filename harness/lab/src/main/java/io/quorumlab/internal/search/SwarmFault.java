package io.quorumlab.internal.search;

import io.quorumlab.spi.Capability;
import io.quorumlab.spi.LinkModel;

/** The kinds of fault that a trial's swarm is chosen from. Each undoes itself, or draws its own undoing. */
enum SwarmFault {
    CRASH,
    KILL,
    PAUSE,
    ISOLATE,
    PARTITION,
    CUT,
    CUT_ONE_WAY,
    FLAP,
    RESET,
    UNRELIABLE,
    SLOW_DISK,
    CLOCK_RATE,
    TRANSFER,
    RECONFIGURE,
    /** Restart, resume or heal, out of step with whatever did the damage. */
    REPAIR;

    /** Whether the protocol claims to bear it, in a cluster of this size. */
    boolean appliesTo(SearchSpace space, int nodes) {
        return switch (this) {
            case CRASH, KILL, PAUSE, SLOW_DISK, CLOCK_RATE, REPAIR -> true;
            case ISOLATE, PARTITION, CUT, CUT_ONE_WAY, FLAP, RESET -> nodes > 1;
            case UNRELIABLE -> nodes > 1 && space.protocol().weakestLink() == LinkModel.UNRELIABLE;
            case TRANSFER -> nodes > 1 && space.has(Capability.TRANSFER);
            case RECONFIGURE -> space.has(Capability.MEMBERSHIP);
        };
    }
}
