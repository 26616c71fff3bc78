package io.quorumlab.internal.config;

import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * A key of a file, as it is written and as the help shows it.
 *
 * @param value its default, or its value in whatever is being written; {@link Scalar#NONE} if it has neither
 * @param below the keys of a section
 */
public record Key(String name, Supplier<Value> value, String meaning, List<Key> below) {
    /** A key of a file that is read but never written. {@code usual} is empty if it has no default. */
    public static Key of(String name, String usual, String meaning) {
        return new Key(name, () -> Scalar.of(usual), meaning, List.of());
    }

    public static List<String> names(List<Key> keys) {
        return keys.stream().map(Key::name).toList();
    }

    /** With each section replaced by its keys, under names such as {@code timing.heartbeat}. */
    public static Stream<Key> dotted(List<Key> keys) {
        return keys.stream()
                .flatMap(key -> key.below.isEmpty()
                        ? Stream.of(key)
                        : dotted(key.below)
                                .map(each -> new Key(key.name + "." + each.name, each.value, each.meaning, List.of())));
    }

    /** Those of the keys that have a value. */
    public static Mapping write(List<Key> keys) {
        List<Mapping.Field> fields = keys.stream()
                .map(key -> new Mapping.Field(Scalar.of(key.name), key.value.get(), false))
                .filter(field -> !field.value().equals(Scalar.NONE))
                .toList();
        return new Mapping(fields, Place.NOWHERE);
    }

    public Optional<Value> find(Mapping given) {
        return given.find(name);
    }

    public Mapping section(Mapping given) {
        return given.section(name);
    }

    /** What is given, or else the default. It is a mistake if there is neither. */
    public Value in(Mapping given) {
        return given.has(name) || value.get().equals(Scalar.NONE)
                ? given.require(name)
                : new Scalar(value.get().text(), given.place());
    }
}
