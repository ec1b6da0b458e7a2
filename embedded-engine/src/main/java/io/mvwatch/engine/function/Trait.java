package io.mvwatch.engine.function;

/** The ways in which a function departs from the defaults. */
public enum Trait {
    /** Its name and aliases match in any case. */
    CASE_INSENSITIVE,
    /** It sees Nullable types and NULL rows, and decides itself whether its result is nullable. */
    SEES_NULLS,
    /** It sees LowCardinality and SimpleAggregateFunction types, and its result type stands as given. */
    SEES_LOW_CARDINALITY,
    /** It sees plain types, and its result is not LowCardinality even if its only column is. */
    DROPS_LOW_CARDINALITY,
    /** Its arguments are computed only for the rows that it asks for. Needs {@link #SEES_NULLS}. */
    LAZY,
    /** It is made for JSON, Dynamic or Variant arguments. */
    TAKES_OBJECTS,
    /** It takes a lambda. */
    HIGHER_ORDER,
    /** Its result depends on the clock or on chance; it is constant only by {@link Bound#constant}. */
    NON_DETERMINISTIC,
    /** Constant arguments do not make its result constant. */
    NEVER_CONSTANT
}
