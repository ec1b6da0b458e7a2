package io.mvwatch.checks.finding;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;

/** An enum that users see, in JSON and everywhere else, as its name in lower case with hyphens. */
public interface Labelled {
    String name();

    @JsonValue
    default String label() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    static <E extends Enum<E> & Labelled> Optional<E> parse(Class<E> type, String label) {
        return Arrays.stream(type.getEnumConstants())
                .filter(value -> value.label().equals(label))
                .findFirst();
    }
}
