package io.mvwatch.alerting.store;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A stretch of a long list, with the length of the whole. */
public record Page<T>(List<T> items, int offset, int limit, int total) {
    public static <T> Page<T> of(List<T> all, int offset, int limit) {
        int from = Math.min(offset, all.size());
        return new Page<>(all.subList(from, Math.min(from + limit, all.size())), offset, limit, all.size());
    }

    /** The offset of the next page, absent on the last. */
    public @Nullable Integer next() {
        return offset + items.size() < total ? offset + items.size() : null;
    }
}
