package io.quorumlab.internal.spec;

import io.quorumlab.api.Nodes;
import io.quorumlab.api.ReadMode;
import io.quorumlab.internal.kv.KvApplication;
import io.quorumlab.spi.Option;
import io.quorumlab.spi.Options;
import io.quorumlab.spi.Workload;
import java.util.List;

/**
 * What clients do during a trial.
 *
 * @param application the name of the state machine and its operations
 * @param own the application's own settings
 * @param clients how many share the load, each with its own session
 * @param beside the node whose place in the network the clients share, cuts included, or {@link Nodes#NONE}
 * @param followerReads whether reads are spread over all nodes instead of going to the leader
 * @param retryAfterNanos after this long without a success the other nodes are asked too; raised to fit long round trips
 * @param deadlineNanos a reply later than this counts against availability
 * @param giveUpNanos after this long a client stops retrying and leaves the outcome open; 0 is never
 */
public record WorkloadSpec(
        String application,
        ApplicationOptions own,
        Load load,
        int clients,
        int beside,
        Mix mix,
        Keys keys,
        int valueBytes,
        ReadMode readMode,
        boolean followerReads,
        long retryAfterNanos,
        long deadlineNanos,
        long giveUpNanos)
        implements Workload {

    public static final WorkloadSpec DEFAULT = builder().build();

    public WorkloadSpec {
        if (clients < 1 || valueBytes < 0 || retryAfterNanos <= 0 || deadlineNanos <= 0 || giveUpNanos < 0) {
            throw new IllegalArgumentException("a workload needs a client, and a retry time and deadline above zero");
        }
    }

    /** The options that an application declares, and their values. */
    public record ApplicationOptions(List<Option<?>> declared, Options values) {
        public static final ApplicationOptions NONE = new ApplicationOptions(List.of(), Options.DEFAULTS);
    }

    /** When operations begin. */
    public sealed interface Load {}

    /** Poisson arrivals at this rate, whether or not earlier operations have ended. 0 is no load. */
    public record OpenLoop(double perSecond) implements Load {}

    /** This many at all times: each begins when another ends. */
    public record ClosedLoop(int outstanding) implements Load {}

    @Override
    public Options options() {
        return own.values();
    }

    public static Builder builder() {
        return new Builder();
    }

    public Builder toBuilder() {
        return new Builder()
                .application(application)
                .own(own)
                .load(load)
                .clients(clients)
                .beside(beside)
                .mix(mix)
                .keys(keys)
                .valueBytes(valueBytes)
                .readMode(readMode)
                .followerReads(followerReads)
                .retryAfterNanos(retryAfterNanos)
                .deadlineNanos(deadlineNanos)
                .giveUpNanos(giveUpNanos);
    }

    /** Starts from the defaults. */
    public static final class Builder {
        private String application = KvApplication.NAME;
        private ApplicationOptions own = ApplicationOptions.NONE;
        private Load load = new OpenLoop(200);
        private int clients = 1;
        private int beside = Nodes.NONE;
        private Mix mix = Mix.PUTS;
        private Keys keys = new Keys(1000, false);
        private int valueBytes = 128;
        private ReadMode readMode = ReadMode.READ_INDEX;
        private boolean followerReads;
        private long retryAfterNanos = 100_000_000;
        private long deadlineNanos = 1_000_000_000;
        private long giveUpNanos;

        private Builder() {}

        public Builder application(String value) {
            application = value;
            return this;
        }

        public Builder own(ApplicationOptions value) {
            own = value;
            return this;
        }

        public Builder load(Load value) {
            load = value;
            return this;
        }

        public Builder clients(int value) {
            clients = value;
            return this;
        }

        public Builder beside(int value) {
            beside = value;
            return this;
        }

        public Builder mix(Mix value) {
            mix = value;
            return this;
        }

        public Builder keys(Keys value) {
            keys = value;
            return this;
        }

        public Builder valueBytes(int value) {
            valueBytes = value;
            return this;
        }

        public Builder readMode(ReadMode value) {
            readMode = value;
            return this;
        }

        public Builder followerReads(boolean value) {
            followerReads = value;
            return this;
        }

        public Builder retryAfterNanos(long value) {
            retryAfterNanos = value;
            return this;
        }

        public Builder deadlineNanos(long value) {
            deadlineNanos = value;
            return this;
        }

        public Builder giveUpNanos(long value) {
            giveUpNanos = value;
            return this;
        }

        public WorkloadSpec build() {
            return new WorkloadSpec(
                    application,
                    own,
                    load,
                    clients,
                    beside,
                    mix,
                    keys,
                    valueBytes,
                    readMode,
                    followerReads,
                    retryAfterNanos,
                    deadlineNanos,
                    giveUpNanos);
        }
    }
}
