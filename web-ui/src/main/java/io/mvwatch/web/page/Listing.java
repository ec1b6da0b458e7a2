package io.mvwatch.web.page;

import io.mvwatch.alerting.store.Page;
import io.mvwatch.web.request.Parameters;
import java.util.Objects;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** One page of a list, with the parameters that chose it. */
public record Listing<T>(Page<T> rows, Parameters parameters) {
    /** Lists shrink, so an offset past the end gives the last page. {@code fetch} takes an offset and a limit. */
    static <T> Listing<T> of(Parameters parameters, int usualLimit, BiFunction<Integer, Integer, Page<T>> fetch) {
        int limit = parameters.limit(usualLimit);
        Page<T> rows = fetch.apply(parameters.offset(), limit);
        return new Listing<>(
                rows.items().isEmpty() && rows.offset() > 0
                        ? fetch.apply(Math.max(0, rows.total() - 1) / limit * limit, limit)
                        : rows,
                parameters);
    }

    public @Nullable String previousLink() {
        return rows.offset() == 0 ? null : parameters.link("offset", Math.max(0, rows.offset() - rows.limit()));
    }

    public @Nullable String nextLink() {
        return rows.next() == null ? null : parameters.link("offset", rows.next());
    }

    public boolean has(String name, @Nullable String value) {
        return Objects.equals(parameters.text(name), value);
    }

    /** A link that sets a filter, or clears it if it is set. */
    public String toggle(String name, String value) {
        return parameters.link(name, has(name, value) ? null : value);
    }
}
