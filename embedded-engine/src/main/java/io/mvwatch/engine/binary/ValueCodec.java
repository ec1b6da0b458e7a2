package io.mvwatch.engine.binary;

import io.mvwatch.engine.column.Bytes;
import io.mvwatch.engine.column.JsonObject;
import io.mvwatch.engine.column.TypedValue;
import io.mvwatch.engine.error.UnsupportedException;
import io.mvwatch.engine.type.DataType;
import io.mvwatch.engine.type.JsonType;
import io.mvwatch.engine.type.TupleType;
import io.mvwatch.engine.type.Types;
import io.mvwatch.engine.type.VariantType;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One value in ClickHouse's RowBinary form, boxed as by {@link Column#value}. What it reads shares no bytes. */
public final class ValueCodec {
    private final Function<BinaryInput, @Nullable Object> reader;
    private final BiConsumer<@Nullable Object, BinaryOutput> writer;

    private ValueCodec(
            Function<BinaryInput, @Nullable Object> reader, BiConsumer<@Nullable Object, BinaryOutput> writer) {
        this.reader = reader;
        this.writer = writer;
    }

    public static ValueCodec of(DataType given) {
        DataType type = given.plain();
        int width = Widths.of(type);
        return switch (type.layout()) {
            case LONG -> {
                int unused = Widths.isSigned(type) ? Long.SIZE - width * Byte.SIZE : 0;
                yield typed(
                        Long.class,
                        input -> input.readUnsigned(width) << unused >> unused,
                        (value, output) -> output.write(value, width));
            }
            case DOUBLE ->
                type == Types.FLOAT32
                        ? typed(
                                Double.class,
                                input -> (double) input.readFloat(),
                                (value, output) -> output.writeFloat(value.floatValue()))
                        : typed(Double.class, BinaryInput::readDouble, (value, output) -> output.writeDouble(value));
            case BYTES ->
                width == 0
                        ? typed(Bytes.class, BinaryInput::readString, (value, output) -> output.writeString(value))
                        : typed(
                                Bytes.class,
                                input -> stored(type, input.readBytes(width)),
                                (value, output) -> output.writeBytes(stored(type, value)));
            case WIDE ->
                typed(
                        BigInteger.class,
                        input -> readWide(input.view(width), Widths.isSigned(type)),
                        (value, output) -> {
                            for (int word = 0; word < width / Long.BYTES; word++) {
                                output.write(value.shiftRight(word * Long.SIZE).longValue(), Long.BYTES);
                            }
                        });
            case NULLABLE -> nullable(of(type.unwrapped()));
            case ARRAY -> array(of(Types.elementOf(type)));
            case TUPLE ->
                tuple(((TupleType) type).elements().stream().map(ValueCodec::of).toList());
            case OBJECT ->
                type instanceof JsonType json
                        ? typed(
                                JsonObject.class,
                                input -> readObject(json, input),
                                (value, output) -> writeObject(json, value, output))
                        : type instanceof VariantType variant
                                ? variant(variant.alternatives())
                                : typed(TypedValue.class, ValueCodec::readDynamic, ValueCodec::writeDynamic);
            case STATE -> throw new UnsupportedException("a state of type " + type + " inside another state");
        };
    }

    /** As {@link #of} a type of fixed width, with that width before each value. */
    public static ValueCodec withLength(DataType type) {
        ValueCodec plain = of(type);
        return new ValueCodec(
                input -> plain.read(new BinaryInput(input.view(input.readVariable()))), (value, output) -> {
                    output.writeVariable(Widths.of(type));
                    plain.write(value, output);
                });
    }

    public @Nullable Object read(BinaryInput input) {
        return reader.apply(input);
    }

    public void write(@Nullable Object value, BinaryOutput output) {
        writer.accept(value, output);
    }

    private static <T> ValueCodec typed(
            Class<T> kind, Function<BinaryInput, T> reader, BiConsumer<T, BinaryOutput> writer) {
        return new ValueCodec(
                reader::apply, (value, output) -> writer.accept(kind.cast(Objects.requireNonNull(value)), output));
    }

    /** ClickHouse holds a UUID as two 64-bit numbers. Applied twice, this gives the bytes back. */
    private static Bytes stored(DataType type, Bytes value) {
        if (type != Types.UUID) {
            return value;
        }
        byte[] swapped = new byte[value.length()];
        for (int index = 0; index < swapped.length; index++) {
            swapped[index] = (byte) value.at(index ^ (Long.BYTES - 1));
        }
        return Bytes.of(swapped);
    }

    private static BigInteger readWide(Bytes bytes, boolean signed) {
        byte[] highestFirst = bytes.toArray();
        com.google.common.primitives.Bytes.reverse(highestFirst);
        return signed ? new BigInteger(highestFirst) : new BigInteger(1, highestFirst);
    }

    private static ValueCodec nullable(ValueCodec inner) {
        return new ValueCodec(input -> input.readFlag() ? null : inner.read(input), (value, output) -> {
            output.writeFlag(value == null);
            if (value != null) {
                inner.write(value, output);
            }
        });
    }

    private static ValueCodec array(ValueCodec element) {
        return new ValueCodec(
                input -> {
                    List<@Nullable Object> values = new ArrayList<>();
                    for (int left = input.readCount(); left > 0; left--) {
                        values.add(element.read(input));
                    }
                    return values;
                },
                (value, output) -> {
                    List<?> values = (List<?>) Objects.requireNonNull(value);
                    output.writeVariable(values.size());
                    values.forEach(item -> element.write(item, output));
                });
    }

    private static ValueCodec tuple(List<ValueCodec> elements) {
        if (elements.isEmpty()) {
            throw new UnsupportedException("the binary form of an empty tuple");
        }
        return new ValueCodec(
                input -> {
                    List<@Nullable Object> values = new ArrayList<>();
                    elements.forEach(element -> values.add(element.read(input)));
                    return values;
                },
                (value, output) -> {
                    List<?> values = (List<?>) Objects.requireNonNull(value);
                    for (int index = 0; index < elements.size(); index++) {
                        elements.get(index).write(values.get(index), output);
                    }
                });
    }

    /** One value of a Dynamic: its type, and then itself. */
    public static TypedValue readDynamic(BinaryInput input) {
        DataType type = TypeCodec.read(input);
        return type == Types.NOTHING ? TypedValue.NULL : new TypedValue(type, of(type).read(input));
    }

    private static void writeDynamic(TypedValue value, BinaryOutput output) {
        TypeCodec.write(value.type(), output);
        if (!value.isNull()) {
            of(value.type()).write(value.value(), output);
        }
    }

    private static ValueCodec variant(List<DataType> alternatives) {
        return typed(
                TypedValue.class,
                input -> {
                    int index = (int) input.readUnsigned(1);
                    return index >= alternatives.size()
                            ? TypedValue.NULL
                            : new TypedValue(
                                    alternatives.get(index),
                                    of(alternatives.get(index)).read(input));
                },
                (value, output) -> {
                    output.write(alternatives.indexOf(value.type()), 1);
                    if (!value.isNull()) {
                        of(value.type()).write(value.value(), output);
                    }
                });
    }

    private static JsonObject readObject(JsonType type, BinaryInput input) {
        SortedMap<String, TypedValue> paths = new TreeMap<>();
        for (int left = input.readCount(); left > 0; left--) {
            String path = input.readString().toString();
            DataType declared = type.typedPaths().get(path);
            TypedValue value = declared == null
                    ? readDynamic(input)
                    : new TypedValue(declared, of(declared).read(input));
            if (!value.isNull()) {
                paths.put(path, value);
            }
        }
        return JsonObject.of(type, paths);
    }

    private static void writeObject(JsonType type, JsonObject object, BinaryOutput output) {
        output.writeVariable(object.paths().size());
        object.paths().forEach((path, value) -> {
            output.writeString(Bytes.of(path));
            if (type.typedPaths().containsKey(path)) {
                of(value.type()).write(value.value(), output);
            } else {
                writeDynamic(value, output);
            }
        });
    }
}
