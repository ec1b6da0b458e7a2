package io.mvwatch.engine.aggregate;

/** The suffixes of an aggregate's name. One that ends in another comes before it. */
enum Combinator {
    SIMPLE_STATE("SimpleState"),
    STATE("State"),
    MERGE("Merge"),
    IF("If"),
    ARRAY("Array"),
    FOR_EACH("ForEach"),
    MAP("Map"),
    DISTINCT("Distinct"),
    OR_NULL("OrNull"),
    OR_DEFAULT("OrDefault");

    private final String suffix;

    Combinator(String suffix) {
        this.suffix = suffix;
    }

    String suffix() {
        return suffix;
    }
}
