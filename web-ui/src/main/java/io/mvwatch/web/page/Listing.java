package io.mvwatch.web.page;

import io.mvwatch.alerting.store.Page;
import io.mvwatch.web.request.Parameters;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One page of a list, with the parameters that chose it. */
public record Listing<T>(Page<T> rows, Parameters parameters) {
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
