package io.mvwatch.engine.type;

import io.mvwatch.engine.error.ExecutionException;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A fixed number of values; {@code names} is empty or names every element. */
public record TupleType(List<DataType> elements, List<String> names) implements DataType {
    public TupleType {
        elements = List.copyOf(elements);
        names = List.copyOf(names);
        if (!names.isEmpty()
                && (names.size() != elements.size() || Set.copyOf(names).size() != names.size())) {
            throw new ExecutionException("Either every element of a Tuple has its own name, or none has");
        }
    }

    public TupleType(List<DataType> elements) {
        this(elements, List.of());
    }

    @Override
    public Layout layout() {
        return Layout.TUPLE;
    }

    @Override
    public DataType plain() {
        return new TupleType(elements.stream().map(DataType::plain).toList(), names);
    }

    @Override
    public String toString() {
        return IntStream.range(0, elements.size())
                .mapToObj(i -> (names.isEmpty() ? "" : TypeNames.identifier(names.get(i)) + " ") + elements.get(i))
                .collect(Collectors.joining(", ", "Tuple(", ")"));
    }
}
