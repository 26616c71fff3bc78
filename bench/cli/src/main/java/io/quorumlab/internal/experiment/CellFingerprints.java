package io.quorumlab.internal.experiment;

import io.quorumlab.internal.config.Documents;
import io.quorumlab.internal.spec.file.SpecWriter;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.CodeSource;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;

/** Hashes all that decides a cell's trials, the code included, so that a run resumes only identical trials. */
final class CellFingerprints {
    private final Map<Class<?>, String> builds = new HashMap<>();
    private final boolean withHistories;

    CellFingerprints(boolean withHistories) {
        this.withHistories = withHistories;
    }

    String of(Cell cell) {
        String all = String.join(
                "\n",
                cell.describe(),
                cell.runtime().place(),
                Long.toString(cell.seed()),
                Boolean.toString(withHistories),
                Documents.write(SpecWriter.everything(cell.spec(), cell.protocol())),
                build(cell.protocol()),
                build(cell.application()),
                build(cell.runtime()));
        return UUID.nameUUIDFromBytes(all.getBytes(StandardCharsets.UTF_8)).toString();
    }

    private String build(Object part) {
        return builds.computeIfAbsent(part.getClass(), type -> type.getName() + " " + lastChanged(type));
    }

    /** Of the jar or class folder that holds {@code type}. */
    private static long lastChanged(Class<?> type) {
        CodeSource source = type.getProtectionDomain().getCodeSource();
        try (Stream<Path> files = Files.walk(Path.of(source.getLocation().toURI()))) {
            return files.mapToLong(file -> file.toFile().lastModified()).max().orElse(0);
        } catch (IOException | URISyntaxException e) {
            throw new IllegalStateException("can't find the code of " + type, e);
        }
    }
}
