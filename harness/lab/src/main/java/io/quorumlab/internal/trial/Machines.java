package io.quorumlab.internal.trial;

import io.quorumlab.api.Nodes;
import io.quorumlab.api.Scheduler;
import io.quorumlab.internal.client.ClientLinks;
import io.quorumlab.internal.fault.Fault;

/**
 * What a runtime gives a {@code Trial}: machines, a network between them, and ways to break both. Calls return at once
 * and may take effect a moment later, in the order they were made. Clock rates, slow disks and cuts outlast restarts.
 */
public interface Machines {
    Scheduler scheduler();

    /** Starts a process on a machine that is down, with the folder it had before, and connects it to the others. */
    void start(Boot boot);

    /** Cuts the power: peers and clients hear nothing, and unsynced writes may be lost. */
    void crash(int node);

    /** Ends the process: its connections are reset. */
    void kill(int node);

    void setPaused(int node, boolean paused);

    /** Stalls or restores one direction of a link. No connection is made while either direction is cut. */
    void setCut(int from, int to, boolean cut);

    /** Breaks a connection. {@code from} notices at once; {@code to} too, unless {@code oneEnd}. They then reconnect. */
    void reset(int from, int to, boolean oneEnd);

    void setUnreliable(Fault.Unreliable chances);

    void setExtraSyncNanos(int node, long nanos);

    void setClockRate(int node, double rate);

    /**
     * Connects a client to every node, present and future, across the trial's network.
     *
     * @param beside the node whose place and cuts it shares, or {@link Nodes#NONE}
     */
    ClientLinks connectClient(int beside, ClientLinks.Inbox inbox);
}
