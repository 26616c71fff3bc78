package io.quorumlab.internal.cli;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaAccess;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import io.quorumlab.internal.config.Catalog;
import io.quorumlab.spi.Protocol;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The directions between modules and packages, and what determinism forbids. This module is the one that sees them all. */
class ArchitectureTest {
    private static final Path ROOT = Path.of("../..");
    private static final JavaClasses CODE = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("io.quorumlab");
    private static final List<Protocol<?>> PROTOCOLS =
            Catalog.discover(ArchitectureTest.class.getClassLoader()).protocols();

    private static final String[] API = {"io.quorumlab.api..", "io.quorumlab.spi.."};
    private static final String[] PLATFORM = {"java..", "org.jspecify.."};
    private static final String[] CORE = module("harness/core");
    private static final String[] VERTX = module("harness/vertx");
    private static final String[] ETCD = module("harness/etcd");
    private static final String[] LAB = module("harness/lab");
    private static final String[] RIG = module("harness/rig");
    private static final String[] TESTKIT = module("harness/testkit");
    private static final String[] CLI = module("bench/cli");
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
    void noPackagesFormACycle() {
        slices().matching("io.quorumlab.(**)").should().beFreeOfCycles().check(CODE);
    }

    @Test
    void theCoreNeedsOnlyTheApiAndYaml() {
        classes()
                .that()
                .resideInAnyPackage(CORE)
                .should()
                .onlyDependOnClassesThat()
                .resideInAnyPackage(join(API, PLATFORM, CORE, new String[] {"org.yaml.."}))
                .check(CODE);
    }

    @Test
    void whatShipsKnowsNothingThatTestsIt() {
        forbid(join(VERTX, ETCD), join(LAB, RIG, new String[] {"com.fasterxml.."}));
    }

    @Test
    void theLabKnowsNoRealHost() {
        forbid(LAB, join(VERTX, RIG, new String[] {"io.vertx..", "io.netty.."}));
    }

    @Test
    void onlyTheCommandLineKnowsTheCoordinationStore() {
        forbid(join(VERTX, LAB, RIG, TESTKIT), ETCD);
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
    void nothingDependsOnTheCommandLineOrOnTestLibraries() {
        forbid(join(VERTX, ETCD, LAB, RIG, TESTKIT), CLI);
        forbid(join(VERTX, ETCD, LAB, RIG, CLI), join(TESTKIT, new String[] {"org.junit..", "net.jqwik.."}));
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
    void aRunKnowsNoPageAndAReportRunsNothing() {
        forbid(packages("experiment", "worker", "stats"), packages("report"));
        forbid(packages("report", "stats"), packages("experiment", "worker"));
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
        Pattern names = protocolNames();
        List<Path> sources = new ArrayList<>();
        for (String shared : List.of("protocol-api", "harness", "bench/cli")) {
            try (Stream<Path> files = Files.walk(ROOT.resolve(shared))) {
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

    @Test
    void aProtocolsNameCountsOnlyAsAWord() {
        assertThat(List.of("raft", "RaftLog", "isRaft", "TCPRaft", "MAX_RAFT_TERM", "\"zab.yaml\"", "ZABLeader"))
                .allMatch(protocolNames().asPredicate());
        assertThat(List.of("DRAFT_SUFFIX", "isDraft", "rafter", "ELIZABETH"))
                .noneMatch(protocolNames().asPredicate());
    }

    private static Pattern protocolNames() {
        String wordEdge = "(?:(?<![A-Za-z])|(?![A-Za-z])|(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]))";
        return Pattern.compile(PROTOCOLS.stream()
                .flatMap(protocol -> Stream.of(protocol.name(), protocol.title()))
                .collect(Collectors.joining("|", wordEdge + "(?i:", ")" + wordEdge)));
    }

    private static void forbid(String[] from, String[] to) {
        noClasses()
                .that()
                .resideInAnyPackage(from)
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(to)
                .check(CODE);
    }

    /** The packages whose sources lie in a module. */
    private static String[] module(String path) {
        Path sources = ROOT.resolve(path).resolve("src/main/java");
        try (Stream<Path> files = Files.walk(sources)) {
            return files.filter(Files::isRegularFile)
                    .map(file -> sources.relativize(file.getParent()).toString().replace(File.separatorChar, '.'))
                    .distinct()
                    .toArray(String[]::new);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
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
