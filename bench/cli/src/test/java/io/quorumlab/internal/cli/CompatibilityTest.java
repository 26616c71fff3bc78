package io.quorumlab.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaCodeUnit;
import com.tngtech.archunit.core.domain.JavaMember;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.domain.JavaType;
import com.tngtech.archunit.core.domain.properties.HasModifiers;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import picocli.CommandLine.Command;

/** Holds the code and the manual to {@code docs/compatibility.md}. It reads sources, as not every module is on its class path. */
class CompatibilityTest {
    private static final Path ROOT = Path.of("../..");
    private static final JavaClasses CODE = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("io.quorumlab");
    private static final String INTERNAL = "io.quorumlab.internal";
    private static final String DECLARED = "(?:class|interface|enum|record) (\\w+)";
    private static final String QUOTED = "`([\\w.]+)`";

    /** A top-level type of the product. */
    private record Source(String packageName, String name, String text) {
        boolean isPromised() {
            return !packageName.startsWith(INTERNAL) && text.contains("\npublic ");
        }
    }

    @Test
    void thePageListsExactlyThePackagesWithPublicTypes() throws IOException {
        List<String> listed = find(QUOTED, String.join("", find("(?m)^\\| (`[a-z][^|]*)", section("Java"))));

        assertThat(product().stream()
                        .filter(Source::isPromised)
                        .map(type -> type.packageName().replace("io.quorumlab.", ""))
                        .distinct())
                .containsExactlyInAnyOrderElementsOf(listed);
    }

    @Test
    void whatTheManualOfAReleaseShowedIsStillPublic() throws IOException {
        List<String> released = Files.readAllLines(Path.of("src/test/resources/released-types.txt"));

        assertThat(product().stream().filter(Source::isPromised).map(type -> type.packageName() + "." + type.name()))
                .containsAll(released);
    }

    @Test
    void aTypeIsPublicOnlyIfTheManualShowsItOrLeadsToIt() throws IOException {
        Set<String> shown = wordsOfTheManualsCode();
        Set<JavaClass> reached = new HashSet<>();
        CODE.stream().filter(type -> shown.contains(type.getSimpleName())).forEach(type -> reach(type, reached));
        reached.forEach(type -> shown.add(type.getSimpleName()));

        assertThat(product().stream().filter(Source::isPromised).map(Source::name))
                .as("public types outside %s", INTERNAL)
                .isSubsetOf(shown);
    }

    @Test
    void thePageHasTheOnlyTableOfExitCodes() throws IOException {
        assertThat(files("docs", ".md"))
                .filteredOnAssertions(
                        page -> assertThat(page).content().containsPattern("(?im)^\\| (exit|exit code|code) \\|"))
                .containsExactly(ROOT.resolve("docs/compatibility.md"));
    }

    @Test
    void thePageListsEveryCommand() throws IOException {
        List<String> commands = Stream.of(
                        Main.class.getAnnotation(Command.class).subcommands())
                .map(type -> type.getAnnotation(Command.class))
                .filter(command -> !command.hidden())
                .map(Command::name)
                .toList();

        assertThat(find(QUOTED, section("Commands"))).containsAll(commands);
    }

    @Test
    void noPromisedSignatureMentionsAnInternalType() {
        List<JavaClass> promised =
                CODE.stream().filter(CompatibilityTest::isPromised).toList();
        List<String> leaks = new ArrayList<>();
        for (JavaClass type : promised) {
            mentionedBy(type)
                    .filter(CompatibilityTest::isInternal)
                    .forEach(leak -> leaks.add(type.getName() + " mentions " + leak.getName()));
        }

        assertThat(promised).extracting(JavaClass::getSimpleName).contains("Replica", "ClusterMember", "Scenario");
        assertThat(leaks).isEmpty();
    }

    @Test
    void theExamplePlugInUsesNoInternalType() throws IOException {
        assertThat(files("docs/example-plugin", ".java"))
                .isNotEmpty()
                .allSatisfy(file -> assertThat(file).content().doesNotContain(INTERNAL));
    }

    /** The manual's code has no imports, so this goes by simple names. */
    @Test
    void theManualsCodeUsesOnlyPromisedTypes() throws IOException {
        List<Source> product = product();
        Set<String> hidden = new HashSet<>();
        product.forEach(type -> hidden.add(type.name()));
        product.stream()
                .filter(Source::isPromised)
                .forEach(type -> find(DECLARED, type.text()).forEach(hidden::remove));
        for (Path example : files("docs/example-plugin", ".java")) {
            find(DECLARED, Files.readString(example)).forEach(hidden::remove);
        }

        assertThat(hidden).contains("NodeVerticle");
        for (Path page : files("docs", ".md")) {
            String code = String.join("", find("(?s)```java\n(.*?)```", Files.readString(page)));
            List<String> own = find(DECLARED, code);
            assertThat(find("(\\w+)", code.replaceAll("//.*|\".*?\"", "")))
                    .as("%s", page)
                    .noneMatch(word -> hidden.contains(word) && !own.contains(word));
        }
    }

    /** The words of the example plug-in, and of all that the pages set as code. */
    private static Set<String> wordsOfTheManualsCode() throws IOException {
        StringBuilder code = new StringBuilder();
        for (Path page : files("docs", ".md")) {
            code.append(find("(?s)(```.*?```|`[^`]+`)", Files.readString(page)));
        }
        for (Path example : files("docs/example-plugin", ".java")) {
            code.append(Files.readString(example));
        }
        return new HashSet<>(find("(\\w+)", code.toString()));
    }

    /** Adds a public type, and all those that a reader comes to by following its signatures. */
    private static void reach(JavaClass type, Set<JavaClass> reached) {
        if (type.getPackageName().startsWith("io.quorumlab") && isPromised(type) && reached.add(type)) {
            Stream<JavaClass> nested =
                    CODE.stream().filter(inner -> inner.getEnclosingClass().equals(Optional.of(type)));
            Stream.concat(mentionedBy(type), nested).forEach(next -> reach(next, reached));
        }
    }

    private static boolean isInternal(JavaClass type) {
        return type.getPackageName().startsWith(INTERNAL);
    }

    private static boolean isPromised(JavaClass type) {
        return !isInternal(type)
                && isVisible(type)
                && type.getEnclosingClass().map(CompatibilityTest::isPromised).orElse(true);
    }

    private static boolean isVisible(HasModifiers element) {
        return element.getModifiers().contains(JavaModifier.PUBLIC)
                || element.getModifiers().contains(JavaModifier.PROTECTED);
    }

    /** Its supertypes and type parameters, and the signatures of the members that it declares or inherits. */
    private static Stream<JavaClass> mentionedBy(JavaClass type) {
        List<JavaType> types = new ArrayList<>(type.getInterfaces());
        type.getSuperclass().ifPresent(types::add);
        types.addAll(type.getTypeParameters());
        Set<JavaClass> raw = new HashSet<>();
        for (JavaMember member : type.getAllMembers()) {
            boolean isUninherited = member.getModifiers().contains(JavaModifier.STATIC)
                    && member.getOwner().isInterface()
                    && member instanceof JavaCodeUnit
                    && !member.getOwner().equals(type);
            if (isVisible(member) && !isUninherited) {
                raw.addAll(member.getAllInvolvedRawTypes());
                if (member instanceof JavaCodeUnit unit) {
                    raw.addAll(unit.getExceptionTypes());
                }
            }
        }
        types.forEach(each -> raw.addAll(each.getAllInvolvedRawTypes()));
        return raw.stream();
    }

    private static List<Source> product() throws IOException {
        List<Source> sources = new ArrayList<>();
        for (String module : List.of("protocol-api", "raft", "multipaxos", "zab", "harness", "bench")) {
            for (Path file : files(module, ".java")) {
                if (file.toString().contains("/src/main/")) {
                    String text = Files.readString(file);
                    String name = file.getFileName().toString().replace(".java", "");
                    sources.add(new Source(find("(?m)^package (.*);", text).get(0), name, text));
                }
            }
        }
        return sources;
    }

    private static List<Path> files(String folder, String ending) throws IOException {
        try (Stream<Path> files = Files.walk(ROOT.resolve(folder))) {
            return files.filter(file -> file.toString().endsWith(ending)).toList();
        }
    }

    private static String section(String heading) throws IOException {
        return find("(?s)\n## " + heading + "\n(.*?)\n## ", Files.readString(ROOT.resolve("docs/compatibility.md")))
                .get(0);
    }

    /** The first group of each match. */
    private static List<String> find(String pattern, String text) {
        return Pattern.compile(pattern)
                .matcher(text)
                .results()
                .map(match -> match.group(1))
                .toList();
    }
}
