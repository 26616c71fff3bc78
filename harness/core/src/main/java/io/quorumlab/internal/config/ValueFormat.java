package io.quorumlab.internal.config;

import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;

/** How one type of value is read, checked and written. What is written reads back exactly. */
public record ValueFormat<V>(Function<Value, V> reader, Function<V, Value> writer) {
    public static final ValueFormat<Long> TIME = text(Units::nanos, Units::formatNanos);
    public static final ValueFormat<Long> POSITIVE_TIME = text(Units::positiveNanos, Units::formatNanos);
    public static final ValueFormat<Double> SHARE = text(Units::share, Units::formatShare);
    public static final ValueFormat<Boolean> FLAG = text(Units::flag, String::valueOf);

    /** A single value. A key whose value is written as the empty text is left out of the file. */
    public static <V> ValueFormat<V> text(Function<Value, V> reader, Function<V, String> writer) {
        return new ValueFormat<>(reader, value -> Scalar.of(writer.apply(value)));
    }

    public static ValueFormat<Integer> count(int min, int max) {
        return text(value -> Units.count(value, min, max), String::valueOf);
    }

    public static ValueFormat<Integer> size(int min, int max) {
        return text(value -> (int) Units.bytes(value, min, max), bytes -> Units.formatBytes(bytes));
    }

    public static <E extends Enum<E>> ValueFormat<E> choice(Class<E> type) {
        return text(value -> value.choice(type), Names::of);
    }

    public V read(Value value) {
        return reader.apply(value);
    }

    public Value write(V value) {
        return writer.apply(value);
    }

    /** Also reports this mistake for a value that {@code isRefused}. */
    public ValueFormat<V> refusing(Predicate<V> isRefused, String problem, String suggestion) {
        Function<Value, V> checked = value -> Optional.of(read(value))
                .filter(isRefused.negate())
                .orElseThrow(() -> value.mistake(problem, suggestion));
        return new ValueFormat<>(checked, writer);
    }
}
