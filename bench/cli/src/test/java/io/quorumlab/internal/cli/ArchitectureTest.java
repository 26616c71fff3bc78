package io.quorumlab.internal.cli;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaAccess;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import io.quorumlab.internal.config.Catalog;
import io.quorumlab.spi.Protocol;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The directions between modules, and what determinism forbids. This module is the one that sees them all. */
class ArchitectureTest {
    private static final JavaClasses CODE = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("io.quorumlab");
    private static final List<Protocol<?>> PROTOCOLS =
            Catalog.discover(ArchitectureTest.class.getClassLoader()).protocols();

    private static final String[] API = {"io.quorumlab.api..", "io.quorumlab.spi.."};
    private static final String[] PLATFORM = {"java..", "org.jspecify.."};
    private static final String[] BENCH =
            packages("cli", "experiment", "stats", "report", "connectivity", "published", "worker", "handover");
    private static final String[] CORE = packages(
            "host",
            "storage",
            "node",
            "client",
            "kv",
            "config",
            "fault",
            "sim",
            "check",
            "trial",
            "spec",
            "linearizability",
            "search");
    private static final String[] PROTOCOL_PACKAGES =
            PROTOCOLS.stream().map(ArchitectureTest::packageOf).toArray(String[]::new);
    private static final String[] DETERMINISTIC = join(
            PROTOCOL_PACKAGES,
            packages("spi", "node", "client", "kv", "fault", "sim", "etcd.store", "etcd.election", "handover"));

    /** Clocks, chance and whatever differs between JVMs, by owner and name. */
    private static final Pattern AMBIENT = Pattern.compile(String.join(
            "|",
            "java.lang.System.(nanoTime|currentTimeMillis|identityHashCode|getenv|getProperty)",
            "java.time.\\w+.now",
            "java.lang.Math.(random|exp|expm1|log|log10|log1p|pow|cbrt|sin|cos|tan)",
            "java.util.UUID.randomUUID",
            "java.util.Collections.shuffle",
            "java.util.[\\w.]+.(parallel|parallelStream)",
            "java.util.concurrent.CompletableFuture.(\\w+Async|orTimeout|completeOnTimeout|delayedExecutor)"));

    private static final List<String> ETCD_FIELDS = List.of("setRaftTerm", "setRaftIndex", "setRaftAppliedIndex");

    @Test
    void theApiNeedsOnlyThePlatform() {
        classes()
                .that()
                .resideInAnyPackage(API)
                .should()
                .onlyDependOnClassesThat()
                .resideInAnyPackage(join(API, PLATFORM))
                .check(CODE);
    }

    @Test
    void aProtocolSeesOnlyTheApiAndIsSeenByNobody() {
        assertThat(PROTOCOL_PACKAGES).hasSizeGreaterThanOrEqualTo(3);
        for (String own : PROTOCOL_PACKAGES) {
            classes()
                    .that()
                    .resideInAPackage(own)
                    .should()
                    .onlyDependOnClassesThat()
                    .resideInAnyPackage(join(API, PLATFORM, new String[] {own}))
                    .andShould()
                    .onlyHaveDependentClassesThat()
                    .resideInAPackage(own)
                    .check(CODE);
        }
    }

    @Test
    void aProtocolHasNoSocketFileOrFuture() {
        noClasses()
                .that()
                .resideInAnyPackage(PROTOCOL_PACKAGES)
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(
                        "java.net..", "java.io..", "java.nio.file..", "java.nio.channels..", "java.util.concurrent..")
                .check(CODE);
    }

    @Test
    void theCoreAndTheLabKnowNoRealHost() {
        noClasses()
                .that()
                .resideInAnyPackage(CORE)
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("io.quorumlab..vertx..", "io.vertx..", "io.netty..")
                .check(CODE);
    }

    @Test
    void theCoordinationStoreKnowsNeitherVertxNorGrpc() {
        classes()
                .that()
                .resideInAnyPackage(packages("etcd.store"))
                .should()
                .onlyDependOnClassesThat()
                .resideInAnyPackage(join(API, PLATFORM, packages("etcd.store"), new String[] {"org.pcollections.."}))
                .check(CODE);
    }

    @Test
    void theNodeKnowsNeitherTheSimulatorNorWhatWatchesIt() {
        noClasses()
                .that()
                .resideInAnyPackage(packages("host", "storage", "node"))
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(packages("sim", "trial", "check", "fault", "search"))
                .check(CODE);
    }

    @Test
    void nothingDependsOnTheBenchOrOnTestLibraries() {
        noClasses()
                .that()
                .resideOutsideOfPackages(BENCH)
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(BENCH)
                .check(CODE);
        noClasses()
                .that()
                .resideOutsideOfPackage("io.quorumlab.testkit..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("io.quorumlab.testkit..", "org.junit..", "net.jqwik..")
                .check(CODE);
    }

    @Test
    void deterministicCodeHasNoAmbientClockChanceOrThread() {
        noClasses()
                .that()
                .resideInAnyPackage(DETERMINISTIC)
                .should()
                .accessTargetWhere(DescribedPredicate.describe(
                        "it is ambient",
                        (JavaAccess<?> access) -> AMBIENT.matcher(
                                        access.getTargetOwner().getName() + "." + access.getName())
                                .matches()))
                .orShould()
                .dependOnClassesThat()
                .haveNameMatching(
                        "java\\.(lang\\.Thread.*|time\\.Clock|util\\.(Date|Timer|IdentityHashMap|random\\..*)|.*Random"
                                + "|util\\.concurrent\\.(.*Executor.+|ForkJoin.*))")
                .check(CODE);
    }

    @Test
    void noPackageIsAGrabBag() {
        noClasses()
                .should()
                .resideInAnyPackage("..util..", "..utils..", "..common..")
                .check(CODE);
    }

    /** Class files lose most names, so this reads the sources. Comments may name what they like, and so may etcd's API. */
    @Test
    void noProtocolIsNamedOutsideItsModule() throws IOException {
        Pattern tokens =
                Pattern.compile("//[^\\n]*|/\\*.*?\\*/|'\\\\?.'|\"(?:\\\\.|[^\"\\\\])*+\"|\\w+", Pattern.DOTALL);
        Pattern names = Pattern.compile(PROTOCOLS.stream()
                .flatMap(protocol -> Stream.of(protocol.name(), protocol.title()))
                .collect(Collectors.joining("|", "(?i)(?:(?<![a-z])|(?-i:(?=[A-Z])))(", ")")));
        List<Path> sources = new ArrayList<>();
        for (String shared : List.of("protocol-api", "harness", "bench/cli")) {
            try (Stream<Path> files = Files.walk(Path.of("../..", shared))) {
                files.filter(file -> file.toString().matches(".*/src/main/java/.*\\.java"))
                        .forEach(sources::add);
            }
        }

        assertThat(sources).hasSizeGreaterThan(100);
        for (Path source : sources) {
            assertThat(tokens.matcher(Files.readString(source)).results().map(MatchResult::group))
                    .filteredOn(token -> !token.startsWith("/")
                            && !ETCD_FIELDS.contains(token)
                            && names.matcher(token).find())
                    .as("%s", source)
                    .isEmpty();
        }
    }

    private static String packageOf(Protocol<?> protocol) {
        return protocol.getClass().getPackageName() + "..";
    }

    private static String[] packages(String... names) {
        return Stream.of(names)
                .flatMap(name -> Stream.of("io.quorumlab." + name + "..", "io.quorumlab.internal." + name + ".."))
                .toArray(String[]::new);
    }

    private static String[] join(String[]... parts) {
        return Stream.of(parts).flatMap(Stream::of).toArray(String[]::new);
    }
}
