package io.mvwatch.engine.text;

/** The ways in which ClickHouse writes one value as text. */
public enum TextForm {
    /** As {@code toString} and the Pretty formats give it. */
    PLAIN,
    /** A TabSeparated field. */
    ESCAPED,
    /** An SQL literal, as inside an array or in the Values format. */
    QUOTED,
    CSV,
    JSON
}
