package io.mvwatch.checks.catalog;

import io.mvwatch.engine.type.ArrayType;
import io.mvwatch.engine.type.DataType;
import io.mvwatch.engine.type.MapType;
import io.mvwatch.engine.type.TupleType;
import java.util.List;
import java.util.function.Predicate;

/** Looks into the types that a type is made of. */
public final class ContainedTypes {
    private ContainedTypes() {}

    /** Whether the type, or an element of it at any depth, passes the test. Nullable and its like are looked through. */
    public static boolean anyMatch(DataType type, Predicate<DataType> test) {
        DataType plain = type.unwrapped();
        List<DataType> elements = plain instanceof ArrayType array
                ? List.of(array.element())
                : plain instanceof MapType map
                        ? List.of(map.key(), map.value())
                        : plain instanceof TupleType tuple ? tuple.elements() : List.of();
        return test.test(plain) || elements.stream().anyMatch(element -> anyMatch(element, test));
    }
}
