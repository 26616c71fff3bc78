package io.quorumlab.internal.rig;

/** What a trial tells a node's JVM: a line on its standard input, with one number. The end of that input ends it. */
enum ChildCommand {
    GO,
    /** With the extra nanoseconds of each sync. */
    SLOW_DISK,
    CLOCK_RATE,
    /** Take back what has not been synced, and end. */
    LOSE_POWER,
    /** Report a digest of the state, and end. */
    FINISH
}
