package io.mvwatch.engine.function.operator;

import io.mvwatch.engine.column.TupleColumn;
import io.mvwatch.engine.function.Argument;
import io.mvwatch.engine.function.Bound;
import io.mvwatch.engine.function.Call;
import io.mvwatch.engine.type.DataType;
import io.mvwatch.engine.type.TupleType;
import io.mvwatch.engine.type.Types;
import java.util.List;

/** Compares tuples element by element, so that a NULL inside one follows three-valued logic. */
final class TupleComparison {
    private final Call call;
    private final TupleType left;
    private final TupleType right;

    private TupleComparison(Call call, TupleType left, TupleType right) {
        this.call = call;
        this.left = left;
        this.right = right;
    }

    static Bound bind(Call call, Relation relation, TupleType left, TupleType right) {
        if (left.elements().size() != right.elements().size()) {
            throw call.refuse("cannot compare tuples of different sizes");
        } else if (left.elements().isEmpty()
                || left.elements().contains(Types.NULL)
                || right.elements().contains(Types.NULL)) {
            throw call.unsupported();
        }
        TupleComparison tuples = new TupleComparison(call, left, right);
        int last = left.elements().size() - 1;
        Bound result = tuples.element(relation, last);
        for (int index = last - 1; index >= 0; index--) {
            result = tuples.prepend(relation, index, result);
        }
        return result;
    }

    private Bound prepend(Relation relation, int index, Bound rest) {
        return switch (relation) {
            case EQUALS -> join("and", element(relation, index), rest);
            case NOT_EQUALS -> join("or", element(relation, index), rest);
            case LESS, LESS_OR_EQUALS ->
                join("or", element(Relation.LESS, index), prepend(Relation.EQUALS, index, rest));
            case GREATER, GREATER_OR_EQUALS ->
                join("or", element(Relation.GREATER, index), prepend(Relation.EQUALS, index, rest));
        };
    }

    private Bound element(Relation relation, int index) {
        Bound compare = call.bind(
                relation.function(), List.of(elementArgument(0, left, index), elementArgument(1, right, index)));
        return new Bound(
                compare.type(),
                arguments -> compare.apply(
                        arguments.tuples(0).element(index), arguments.tuples(1).element(index)));
    }

    private Argument elementArgument(int side, TupleType type, int index) {
        DataType element = type.elements().get(index);
        return call.isConstant(side)
                ? Argument.constant(element, ((TupleColumn) call.constant(side)).element(index))
                : Argument.of(element);
    }

    private Bound join(String connective, Bound first, Bound second) {
        Bound joined = call.bind(connective, first.type(), second.type());
        return new Bound(
                joined.type(),
                arguments -> joined.apply(
                        first.kernel().apply(arguments), second.kernel().apply(arguments)));
    }
}
