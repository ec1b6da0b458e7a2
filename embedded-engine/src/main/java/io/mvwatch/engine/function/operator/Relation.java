package io.mvwatch.engine.function.operator;

/** A comparison, as the set of orderings for which it holds. */
enum Relation {
    EQUALS("equals", 0b0010),
    NOT_EQUALS("notEquals", 0b1101),
    LESS("less", 0b0001),
    GREATER("greater", 0b0100),
    LESS_OR_EQUALS("lessOrEquals", 0b0011),
    GREATER_OR_EQUALS("greaterOrEquals", 0b0110);

    /** The ordering, beside -1, 0 and 1, of values of which one is NaN. */
    static final int UNORDERED = 2;

    private final String function;
    private final int orderings;

    Relation(String function, int orderings) {
        this.function = function;
        this.orderings = orderings;
    }

    String function() {
        return function;
    }

    /** 1 if the comparison holds for an ordering, else 0. */
    long holds(int ordering) {
        return (orderings >> (ordering + 1)) & 1;
    }

    static int order(double left, double right) {
        return left < right ? -1 : left > right ? 1 : left == right ? 0 : UNORDERED;
    }
}
