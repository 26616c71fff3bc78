package io.quorumlab.internal.config;

import java.util.List;

/**
 * A single value, as text: its key decides what it means, so {@code 5} and {@code "5"} are alike.
 *
 * @param written empty if the value is missing or null
 */
public record Scalar(String written, Place place) implements Value {
    /** Stands for a key that is left out of a file. */
    public static final Scalar NONE = of("");

    public static Scalar of(String text) {
        return new Scalar(text, Place.NOWHERE);
    }

    public static Scalar of(long number) {
        return of(Long.toString(number));
    }

    @Override
    public String text() {
        if (written.isEmpty()) {
            throw mistake("the value is missing", "Give one, or leave the key out.");
        }
        return written;
    }

    @Override
    public List<Value> items() {
        return written.isEmpty() ? List.of() : List.of(this);
    }

    @Override
    public Mapping mapping() {
        return written.isEmpty() ? new Mapping(List.of(), place) : Value.super.mapping();
    }
}
