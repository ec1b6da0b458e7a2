package io.mvwatch.engine.differential;

import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The reasons for a refusal that the engine's errors and ClickHouse's have in common. Two refusals agree unless only one has such a reason. */
enum Refusal {
    SYNTAX("^Syntax error", "Syntax error: failed at position", "\\(SYNTAX_ERROR\\)"),
    UNKNOWN_NAME(
            "There is no (detached table|table(?! of its own)|database|column or alias) |the missing table ",
            "\\(UNKNOWN_(TABLE|DATABASE)\\)",
            "\\((UNKNOWN_(TABLE|DATABASE|IDENTIFIER)|CANNOT_GET_CREATE_TABLE_QUERY)\\)"),
    TAKEN_NAME(
            "There already is a (table|database) ",
            "\\((TABLE|DATABASE)_ALREADY_EXISTS\\)",
            "\\((TABLE|DATABASE)_ALREADY_EXISTS\\)");

    private final Pattern inEngine;
    private final Pattern surely;
    private final Pattern possibly;

    /** ClickHouse's errors that surely have this reason, and those that may have it. */
    Refusal(String inEngine, String surely, String possibly) {
        this.inEngine = Pattern.compile(inEngine);
        this.surely = Pattern.compile(surely);
        this.possibly = Pattern.compile(possibly);
    }

    static boolean agree(String engine, String clickHouse) {
        return Stream.of(values())
                .allMatch(reason -> reason.inEngine.matcher(engine).find()
                        ? reason.possibly.matcher(clickHouse).find()
                        : !reason.surely.matcher(clickHouse).find());
    }
}
