package io.mvwatch.engine.function;

import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** A setting that changes how a query is computed, and that the engine follows. All are off by default. */
public enum Flag {
    JOIN_USE_NULLS,
    SPLITBY_MAX_SUBSTRINGS_INCLUDES_REMAINING_STRING,
    ALLOW_SUSPICIOUS_TYPES_IN_GROUP_BY,
    ALLOW_SUSPICIOUS_TYPES_IN_ORDER_BY,
    DO_NOT_MERGE_ACROSS_PARTITIONS_SELECT_FINAL,
    FINAL;

    public String setting() {
        return name().toLowerCase(Locale.ROOT);
    }

    public static Optional<Flag> named(String setting) {
        return Stream.of(values())
                .filter(flag -> flag.setting().equals(setting))
                .findFirst();
    }
}
