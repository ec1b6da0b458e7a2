package io.mvwatch.checks.finding;

import java.util.List;

/** Rows for people to read, with values as ClickHouse prints them. */
public record TextTable(List<String> columns, List<List<String>> rows) {
    /** Stands in a cell for a row that does not exist. */
    public static final String ABSENT = "–";
}
