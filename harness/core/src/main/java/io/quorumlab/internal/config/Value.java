package io.quorumlab.internal.config;

import io.quorumlab.api.InputException;
import java.util.List;

/** A part of a document. Immutable. Asking for a shape that it doesn't have is the user's mistake. */
public sealed interface Value permits Scalar, Sequence, Mapping {
    Place place();

    /** The text of a single value, which is not empty. */
    default String text() {
        throw mistake("expected a single value, not " + Documents.inline(this), "Write one value, without brackets.");
    }

    /** The items of a list. Anything else is a list of one. */
    default List<Value> items() {
        return List.of(this);
    }

    default Mapping mapping() {
        throw mistake(
                "expected keys and values, not '" + Documents.inline(this) + "'",
                "Write {key: value, ...}, with a space after each colon.");
    }

    /** The constant that this value names. */
    default <E extends Enum<E>> E choice(Class<E> type) {
        return Names.choose(text(), place(), "value", List.of(type.getEnumConstants()), Names::of);
    }

    default InputException mistake(String problem, String suggestion) {
        return place().mistake(problem, suggestion);
    }
}
