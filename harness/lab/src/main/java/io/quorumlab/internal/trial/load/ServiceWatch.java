package io.quorumlab.internal.trial.load;

/** Prolongs a trial's load, and watches for the cluster to work off its backlog and answer promptly again. */
public final class ServiceWatch implements Load.Observer {
    private final Load load;
    private final long promptNanos;

    /** The open operations among those that began under this watch. */
    private long open;

    private boolean hasServed;

    public ServiceWatch(Load load, long promptNanos) {
        this.load = load;
        this.promptNanos = promptNanos;
    }

    public boolean hasServed() {
        return hasServed;
    }

    @Override
    public void sent(boolean isWrite) {
        open++;
    }

    @Override
    public void ended(boolean isWrite, long tookNanos, boolean isAnswered) {
        boolean hasBacklog = load.open() > open--;
        hasServed |= isAnswered && tookNanos <= promptNanos && isWrite == load.hasWrites() && !hasBacklog;
    }
}
