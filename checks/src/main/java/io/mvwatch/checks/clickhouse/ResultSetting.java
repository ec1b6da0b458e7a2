package io.mvwatch.checks.clickhouse;

import java.util.regex.Pattern;

/**
 * A setting that can change a result without an error.
 *
 * @param pattern for {@link Scope#MATCHING_QUERIES}, what a query must contain to be changed
 * @param versioned whether its default depends on {@code compatibility}
 */
public record ResultSetting(String name, Scope scope, String pattern, boolean versioned) {
    /** What a value other than the default can change. */
    public enum Scope {
        /** Any of mvwatch's queries, so a user for whom it cannot be pinned is refused. */
        EVERY_QUERY,
        /** Only the layout of a result, which mvwatch reads either way. */
        NO_VIEW,
        REPLICATED_TABLES,
        DISTRIBUTED_TABLES,
        /** Reads of tables whose merges drop or combine rows. */
        MERGING_TABLES,
        /** Queries in which an alias has the name of a column. */
        ALIASES,
        /** Aggregates that can be given no rows. */
        EMPTY_AGGREGATES,
        MATCHING_QUERIES
    }

    public boolean matches(String query) {
        return Pattern.compile(pattern, Pattern.CASE_INSENSITIVE | Pattern.DOTALL)
                .matcher(query)
                .find();
    }
}
