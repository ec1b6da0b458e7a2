package io.mvwatch.engine.binary;

import io.mvwatch.engine.column.Bytes;
import io.mvwatch.engine.column.Rows;
import io.mvwatch.engine.error.LimitException;
import io.mvwatch.engine.error.UnsupportedException;
import io.mvwatch.engine.type.ArrayType;
import io.mvwatch.engine.type.DataType;
import io.mvwatch.engine.type.DateTime64Type;
import io.mvwatch.engine.type.DateTimeType;
import io.mvwatch.engine.type.DecimalType;
import io.mvwatch.engine.type.DynamicType;
import io.mvwatch.engine.type.EnumType;
import io.mvwatch.engine.type.Field;
import io.mvwatch.engine.type.FixedStringType;
import io.mvwatch.engine.type.IntegerType;
import io.mvwatch.engine.type.JsonType;
import io.mvwatch.engine.type.LowCardinalityType;
import io.mvwatch.engine.type.MapType;
import io.mvwatch.engine.type.NullableType;
import io.mvwatch.engine.type.TupleType;
import io.mvwatch.engine.type.TypeResolver;
import io.mvwatch.engine.type.Types;
import io.mvwatch.engine.type.VariantType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** A data type in ClickHouse's binary encoding, which precedes each value of a Dynamic. */
final class TypeCodec {
    private static final int BY_NAME = 0x2C;
    private static final int MOST_LEVELS = 200;
    private static final Map<Integer, DataType> PLAIN = plainTypes();

    private TypeCodec() {}

    private static Map<Integer, DataType> plainTypes() {
        List<DataType> first = new ArrayList<>(List.of(Types.NOTHING));
        Stream.of(IntegerType.values()).filter(type -> type != Types.BOOL).forEach(first::add);
        first.addAll(List.of(Types.FLOAT32, Types.FLOAT64, Types.DATE, Types.DATE32, Types.DATETIME));
        Map<Integer, DataType> types = new HashMap<>(
                Map.of(0x15, Types.STRING, 0x1D, Types.UUID, 0x28, Types.IPV4, 0x29, Types.IPV6, 0x2D, Types.BOOL));
        first.forEach(type -> types.put(first.indexOf(type), type));
        return types;
    }

    static void write(DataType type, BinaryOutput output) {
        output.write(BY_NAME, 1);
        output.writeString(Bytes.of(type.toString()));
    }

    static DataType read(BinaryInput input) {
        return read(input, 0);
    }

    private static DataType read(BinaryInput input, int level) {
        if (level > MOST_LEVELS) {
            throw new LimitException("A type is nested deeper than the limit of " + MOST_LEVELS + " levels");
        }
        int tag = number(input);
        Supplier<DataType> inner = () -> read(input, level + 1);
        return switch (tag) {
            case 0x12 -> new DateTimeType(text(input));
            case 0x13 -> new DateTime64Type(number(input), null);
            case 0x14 -> new DateTime64Type(number(input), text(input));
            case 0x16 -> new FixedStringType(Rows.checkedLength(input.readVariable()));
            case 0x17 ->
                new EnumType(8, list(input, () -> new EnumType.Member(text(input), (byte) input.readUnsigned(1))));
            case 0x18 ->
                new EnumType(16, list(input, () -> new EnumType.Member(text(input), (short) input.readUnsigned(2))));
            case 0x19, 0x1A, 0x1B, 0x1C -> new DecimalType(number(input), number(input));
            case 0x1E -> new ArrayType(inner.get());
            case 0x1F -> new TupleType(list(input, inner));
            case 0x20 -> {
                List<Field> fields = list(input, () -> new Field(text(input), inner.get()));
                yield new TupleType(
                        fields.stream().map(Field::type).toList(),
                        fields.stream().map(Field::name).toList());
            }
            case 0x23 -> new NullableType(inner.get());
            case 0x26 -> new LowCardinalityType(inner.get());
            case 0x27 -> new MapType(inner.get(), inner.get());
            case 0x2A -> new VariantType(list(input, inner));
            case 0x2B -> new DynamicType(number(input));
            case BY_NAME -> TypeResolver.parse(text(input));
            case 0x30 -> json(input, inner);
            default ->
                Optional.ofNullable(PLAIN.get(tag))
                        .orElseThrow(() -> new UnsupportedException("the type numbered " + tag + " in a Dynamic"));
        };
    }

    private static JsonType json(BinaryInput input, Supplier<DataType> inner) {
        int version = number(input);
        if (version != 0) {
            throw new UnsupportedException("version " + version + " of the binary form of the JSON type");
        }
        int paths = Rows.checkedLength(input.readVariable());
        int types = number(input);
        SortedMap<String, DataType> typed = new TreeMap<>();
        list(input, () -> new Field(text(input), inner.get())).forEach(path -> typed.put(path.name(), path.type()));
        return new JsonType(
                types, paths, typed, new TreeSet<>(list(input, () -> text(input))), list(input, () -> text(input)));
    }

    private static <T> List<T> list(BinaryInput input, Supplier<T> element) {
        return Stream.generate(element).limit(input.readCount()).toList();
    }

    private static int number(BinaryInput input) {
        return (int) input.readUnsigned(1);
    }

    private static String text(BinaryInput input) {
        return input.readString().toString();
    }
}
