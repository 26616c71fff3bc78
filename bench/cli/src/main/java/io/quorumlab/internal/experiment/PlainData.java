package io.quorumlab.internal.experiment;

import io.quorumlab.internal.config.Mapping;
import io.quorumlab.internal.config.Scalar;
import io.quorumlab.internal.config.Value;
import java.math.BigDecimal;
import java.util.LinkedHashMap;
import java.util.Map;

/** Values as the maps, lists, numbers and strings that JSON has. */
final class PlainData {
    private PlainData() {}

    static Object of(Value value) {
        if (value instanceof Mapping mapping) {
            Map<String, Object> fields = new LinkedHashMap<>();
            mapping.fields().forEach(field -> fields.put(field.key().written(), of(field.value())));
            return fields;
        }
        if (value instanceof Scalar scalar) {
            return scalar(scalar.written());
        }
        return value.items().stream().map(PlainData::of).toList();
    }

    private static Object scalar(String text) {
        if (text.matches("0|-?[1-9]\\d{0,17}")) {
            return Long.valueOf(text);
        }
        if (text.matches("-?(0|[1-9]\\d*)\\.\\d+")) {
            return new BigDecimal(text);
        }
        return text.equals("true") || text.equals("false") ? Boolean.valueOf(text) : text;
    }
}
