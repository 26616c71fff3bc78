package io.quorumlab.spi;

import java.util.OptionalDouble;

/** What an experiment's {@code workload} says about the operations themselves. An {@link Application} heeds what suits it. */
public interface Workload {
    Mix mix();

    Keys keys();

    int valueBytes();

    /** The values of {@link Application#options}. */
    Options options();

    /** Shares of all operations, from 0 to 1. What is left over are puts. */
    record Mix(double reads, double appends, double compareAndSets, double deletes, double readModifyWrites) {
        public static final Mix PUTS = new Mix(0, 0, 0, 0, 0);

        public Mix {
            if (reads + appends + compareAndSets + deletes + readModifyWrites > 1 + 1e-9) {
                throw new IllegalArgumentException("the shares of the operations add up to more than 100%");
            }
        }

        public boolean hasReads() {
            return reads + readModifyWrites > 0;
        }
    }

    /**
     * How many keys there are, and how they are drawn.
     *
     * @param zipfian whether some keys are more popular than others
     * @param skew for zipfian keys, the exponent of a plain Zipf law; if empty, they are drawn as YCSB draws them
     */
    record Keys(int count, boolean zipfian, OptionalDouble skew) {
        /** Keys that are drawn evenly, or as YCSB draws zipfian ones. */
        public Keys(int count, boolean zipfian) {
            this(count, zipfian, OptionalDouble.empty());
        }

        public Keys {
            if (skew.isPresent() && !(zipfian && skew.getAsDouble() >= 0)) {
                throw new IllegalArgumentException("only zipfian keys have a skew, and it can't be negative");
            }
            if (count < 1) {
                throw new IllegalArgumentException("a workload needs at least one key");
            }
        }
    }
}
