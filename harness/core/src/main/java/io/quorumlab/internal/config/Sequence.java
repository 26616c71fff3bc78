package io.quorumlab.internal.config;

import java.util.List;

/** A list of values. */
public record Sequence(List<Value> items, Place place) implements Value {
    public Sequence {
        items = List.copyOf(items);
    }

    public static Sequence of(List<? extends Value> items) {
        return new Sequence(List.copyOf(items), Place.NOWHERE);
    }
}
