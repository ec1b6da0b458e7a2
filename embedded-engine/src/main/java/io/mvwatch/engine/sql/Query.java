package io.mvwatch.engine.sql;

import java.util.List;

/** A SELECT, or several joined by UNION, INTERSECT or EXCEPT. */
public sealed interface Query permits Select, Query.SetOperation {

    /** Two or more queries under one operator. A first SELECT's WITH is visible to the rest. */
    record SetOperation(Operator operator, List<Query> operands) implements Query {
        public SetOperation {
            operands = List.copyOf(operands);
        }
    }

    /** The forms without ALL or DISTINCT depend on a server setting. */
    enum Operator {
        UNION,
        UNION_ALL,
        UNION_DISTINCT,
        INTERSECT,
        INTERSECT_ALL,
        INTERSECT_DISTINCT,
        EXCEPT,
        EXCEPT_ALL,
        EXCEPT_DISTINCT
    }
}
