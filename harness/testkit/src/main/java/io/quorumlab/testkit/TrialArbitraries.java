package io.quorumlab.testkit;

import io.quorumlab.internal.fault.FaultStep;
import io.quorumlab.internal.search.SearchSpace;
import io.quorumlab.internal.search.TrialGenerator;
import io.quorumlab.internal.spec.TrialSpec;
import io.quorumlab.spi.Application;
import io.quorumlab.spi.Protocol;
import java.util.ArrayList;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.RandomDistribution;

/**
 * The bug hunter's generator, for jqwik properties. A fault plan is a list that jqwik shrinks by dropping episodes and
 * single steps.
 *
 * <pre>{@code
 * @Property void isSafe(@ForAll("trials") RandomTrial trial) { trial.assertPasses(); }
 * @Provide Arbitrary<RandomTrial> trials() { return TrialArbitraries.of(protocol).trials(); }
 * }</pre>
 */
public final class TrialArbitraries {
    private static final int MAX_EPISODES = 4;

    private final TrialGenerator generator;

    private TrialArbitraries(TrialGenerator generator) {
        this.generator = generator;
    }

    public static TrialArbitraries of(Protocol<?> protocol) {
        return of(SearchSpace.of(protocol));
    }

    /** With your own state machine and operations in place of the key-value store. */
    public static TrialArbitraries of(Protocol<?> protocol, Application application) {
        return of(SearchSpace.of(protocol)
                .withApplication(application)
                .pinning(spec -> spec.withWorkload(spec.workload().withApplication(application.name()))));
    }

    private static TrialArbitraries of(SearchSpace space) {
        return new TrialArbitraries(TrialGenerator.probing(space));
    }

    /** Plans that fit {@code configuration}. */
    private Arbitrary<List<FaultStep>> faultPlans(TrialSpec configuration) {
        return Combinators.combine(seeds(), keptSteps())
                .as((seed, kept) -> keep(generator.episode(configuration, seed), kept))
                .list()
                .ofMaxSize(MAX_EPISODES)
                .withoutEdgeCases()
                .map(episodes -> episodes.stream().flatMap(List::stream).toList());
    }

    /** Trials of 1 to 7 nodes, with tiny limits, options on and off, and faults. */
    public Arbitrary<RandomTrial> trials() {
        return seeds().map(generator::configuration)
                .flatMap(configuration -> Combinators.combine(faultPlans(configuration), seeds())
                        .as((steps, seed) -> new RandomTrial(generator.plan(configuration, steps, seed))));
    }

    private static Arbitrary<Integer> keptSteps() {
        return Arbitraries.integers()
                .between(0, 0xffff)
                .withDistribution(RandomDistribution.uniform())
                .withoutEdgeCases();
    }

    /** Two bits for each step, so that most are kept at first, and fewer as the number shrinks. */
    private static List<FaultStep> keep(List<FaultStep> episode, int bits) {
        List<FaultStep> kept = new ArrayList<>();
        for (int step = 0; step < episode.size(); step++) {
            if (((bits >> (2 * step)) & 3) != 0) {
                kept.add(episode.get(step));
            }
        }
        return kept;
    }

    /** A smaller seed is no simpler, so these don't shrink. */
    private static Arbitrary<Long> seeds() {
        return Arbitraries.randomValue(random -> random.nextLong() >>> 24);
    }
}
