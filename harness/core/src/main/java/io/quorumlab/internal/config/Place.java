package io.quorumlab.internal.config;

import io.quorumlab.api.InputException;
import java.nio.file.Path;

/**
 * Where something was written.
 *
 * @param source a file's name, or the command-line option that gave it
 * @param folder what paths in it are relative to
 * @param line from 1, or 0 if there is none
 * @param key dotted, with list positions from 0, or empty
 */
public record Place(String source, Path folder, int line, String key) {
    /** For values that no user wrote. */
    static final Place NOWHERE = of("");

    /** A source whose paths are relative to the working directory. */
    public static Place of(String source) {
        return new Place(source, Path.of(""), 0, "");
    }

    public static Place of(Path file) {
        return new Place(file.toString(), file.resolveSibling(""), 0, "");
    }

    /**
     * Blames this place.
     *
     * @param problem a clause, without a full stop
     * @param suggestion a sentence
     */
    public InputException mistake(String problem, String suggestion) {
        return new InputException(message(problem, suggestion));
    }

    public String message(String problem, String suggestion) {
        return this + ": " + problem + ". " + suggestion;
    }

    public Place atLine(int number) {
        return new Place(source, folder, number, key);
    }

    public Place below(String child) {
        return new Place(source, folder, line, key.isEmpty() ? child : key + "." + child);
    }

    /** As {@code file.yaml:7: timing.heartbeat}. */
    @Override
    public String toString() {
        return source + (line > 0 ? ":" + line : "") + (key.isEmpty() ? "" : ": " + key);
    }
}
