package io.mvwatch.engine.type;

import io.mvwatch.engine.error.ExecutionException;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** The narrowest type that holds every value of several types, by ClickHouse's rules. */
public final class Supertypes {
    private Supertypes() {}

    /** The least supertype; refuses types that have none. */
    public static DataType of(List<? extends DataType> types) {
        return find(types).orElseThrow(() -> new ExecutionException("There is no supertype for the types " + types));
    }

    /** The least supertype, if there is one. */
    public static Optional<DataType> find(List<? extends DataType> given) {
        List<DataType> types = given.stream()
                .map(DataType.class::cast)
                .filter(type -> type != Types.NOTHING)
                .distinct()
                .toList();
        if (types.size() <= 1) {
            return Optional.of(types.isEmpty() ? Types.NOTHING : types.get(0));
        }
        if (any(types, DynamicType.class)) {
            return types.stream()
                    .filter(DynamicType.class::isInstance)
                    .max(Comparator.comparingInt(type -> ((DynamicType) type).maxTypes()));
        }
        if (any(types, SimpleAggregateFunctionType.class)) {
            return find(map(types, type -> type instanceof SimpleAggregateFunctionType simple ? simple.inner() : type));
        }
        if (any(types, LowCardinalityType.class)) {
            return find(map(types, type -> type instanceof LowCardinalityType low ? low.inner() : type))
                    .map(inner -> all(types, LowCardinalityType.class) && LowCardinalityType.canHold(inner)
                            ? new LowCardinalityType(inner)
                            : inner);
        }
        if (any(types, NullableType.class)) {
            return find(map(types, DataType::unwrapped))
                    .filter(DataType::canBeNullable)
                    .map(DataType::nullable);
        }
        if (all(types, ArrayType.class)) {
            return find(map(types, Types::elementOf)).map(ArrayType::new);
        }
        if (all(types, MapType.class)) {
            return find(map(types, type -> ((MapType) type).key()))
                    .flatMap(key ->
                            find(map(types, type -> ((MapType) type).value())).map(value -> new MapType(key, value)));
        }
        return all(types, TupleType.class) ? ofTuples(types) : ofScalars(types);
    }

    private static Optional<DataType> ofTuples(List<DataType> types) {
        List<TupleType> tuples = types.stream().map(TupleType.class::cast).toList();
        TupleType first = tuples.get(0);
        if (tuples.stream()
                .anyMatch(tuple -> tuple.elements().size() != first.elements().size())) {
            return Optional.empty();
        }
        List<DataType> elements = IntStream.range(0, first.elements().size())
                .mapToObj(i -> find(
                        tuples.stream().map(tuple -> tuple.elements().get(i)).toList()))
                .flatMap(Optional::stream)
                .toList();
        boolean sameNames = tuples.stream().allMatch(tuple -> tuple.names().equals(first.names()));
        return elements.size() < first.elements().size()
                ? Optional.empty()
                : Optional.of(new TupleType(elements, sameNames ? first.names() : List.of()));
    }

    private static Optional<DataType> ofScalars(List<DataType> types) {
        if (types.stream().anyMatch(DataType::isString)) {
            return types.stream().allMatch(type -> type.isString() || type instanceof EnumType)
                    ? Optional.of(Types.STRING)
                    : Optional.empty();
        }
        if (types.stream().allMatch(type -> type.isDate() || type.isDateTime())) {
            return Optional.of(ofTimes(types));
        }

        List<DataType> numbers = map(
                types,
                type -> type instanceof EnumType members
                        ? IntegerType.of(members.bits(), true)
                        : type == Types.IPV4 ? Types.UINT32 : type);
        if (!numbers.stream().allMatch(DataType::isNumber)) {
            return Optional.empty();
        }
        return any(numbers, DecimalType.class) ? ofDecimals(numbers) : ofNumbers(numbers);
    }

    private static DataType ofTimes(List<DataType> types) {
        Optional<DateTime64Type> finest = types.stream()
                .filter(DateTime64Type.class::isInstance)
                .map(DateTime64Type.class::cast)
                .max(Comparator.comparingInt(DateTime64Type::scale));
        if (finest.isPresent()) {
            return finest.get();
        }
        Optional<DataType> time = types.stream().filter(DataType::isDateTime).findFirst();
        if (time.isEmpty()) {
            return Types.DATE32;
        }
        return types.contains(Types.DATE32) ? new DateTime64Type(0, null) : time.get();
    }

    private static Optional<DataType> ofDecimals(List<DataType> types) {
        int scale = 0;
        int bits = 0;
        int integerDigits = 0;
        for (DataType type : types) {
            if (type instanceof DecimalType decimal) {
                scale = Math.max(scale, decimal.scale());
                bits = Math.max(bits, decimal.bits());
            } else if (type instanceof IntegerType integer && integer.bits() <= Long.SIZE) {
                integerDigits =
                        Math.max(integerDigits, integer.maximum().toString().length());
            } else {
                return Optional.empty();
            }
        }
        int precision = scale + integerDigits;
        if (scale == 0 && (integerDigits == 10 || integerDigits == 19) && !types.contains(Types.UINT32)) {
            precision--; // Int32 and Int64 fit the decimals of their own width.
        }
        return precision > 76
                ? Optional.empty()
                : Optional.of(DecimalType.ofBits(
                        Math.max(bits, new DecimalType(Math.max(precision, 1), 0).bits()), scale));
    }

    private static Optional<DataType> ofNumbers(List<DataType> types) {
        int signed = 0;
        int unsigned = 0;
        for (DataType type : types) {
            if (type instanceof IntegerType integer) {
                signed = Math.max(signed, integer.signed() ? integer.bits() : 0);
                unsigned = Math.max(unsigned, integer.signed() ? 0 : integer.bits());
            }
        }
        if (any(types, FloatType.class)) {
            int bits = Math.max(signed, unsigned);
            return bits > 32
                    ? Optional.empty()
                    : Optional.of(bits > 16 || types.contains(Types.FLOAT64) ? Types.FLOAT64 : Types.FLOAT32);
        }
        if (signed == 0) {
            return Optional.of(
                    unsigned == 8 && types.get(0) == Types.BOOL ? Types.BOOL : IntegerType.of(unsigned, false));
        }
        int bits = unsigned >= signed ? unsigned + 1 : signed;
        return bits == 65 || bits > 256 ? Optional.empty() : Optional.of(IntegerType.of(bits, true));
    }

    private static boolean any(List<DataType> types, Class<?> kind) {
        return types.stream().anyMatch(kind::isInstance);
    }

    private static boolean all(List<DataType> types, Class<?> kind) {
        return types.stream().allMatch(kind::isInstance);
    }

    private static List<DataType> map(List<DataType> types, UnaryOperator<DataType> change) {
        return types.stream().map(change).toList();
    }
}
