package io.mvwatch.engine.type;

import io.mvwatch.engine.error.ExecutionException;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/** A value of one of some types, or NULL. The alternatives are kept in the order of their names. */
public record VariantType(List<DataType> alternatives) implements DataType {
    public VariantType {
        alternatives = alternatives.stream()
                .filter(type -> type != Types.NOTHING)
                .distinct()
                .sorted(Comparator.comparing(DataType::toString))
                .toList();
        if (alternatives.isEmpty()
                || alternatives.stream().anyMatch(type -> type.isNullable() || type.isDynamicOrVariant())) {
            throw new ExecutionException("A Variant cannot be made of the types " + alternatives);
        }
    }

    /** The alternative that holds the values of a type. */
    public Optional<DataType> alternativeFor(DataType type) {
        return alternatives.stream()
                .filter(alternative -> alternative.plain().equals(type.plain()))
                .findFirst();
    }

    @Override
    public Layout layout() {
        return Layout.OBJECT;
    }

    @Override
    public boolean canBeNullable() {
        return false;
    }

    @Override
    public String toString() {
        return alternatives.stream().map(DataType::toString).collect(Collectors.joining(", ", "Variant(", ")"));
    }
}
