package io.mvwatch.engine.function.json;

import io.mvwatch.engine.column.Bytes;
import io.mvwatch.engine.column.JsonObject;
import io.mvwatch.engine.column.ObjectColumn;
import io.mvwatch.engine.column.TypedValue;
import io.mvwatch.engine.function.Bound;
import io.mvwatch.engine.function.Call;
import io.mvwatch.engine.function.Family;
import io.mvwatch.engine.function.Kernels;
import io.mvwatch.engine.function.Trait;
import io.mvwatch.engine.function.array.Shapes;
import io.mvwatch.engine.type.ArrayType;
import io.mvwatch.engine.type.DataType;
import io.mvwatch.engine.type.DynamicType;
import io.mvwatch.engine.type.EnumType;
import io.mvwatch.engine.type.JsonType;
import io.mvwatch.engine.type.LowCardinalityType;
import io.mvwatch.engine.type.MapType;
import io.mvwatch.engine.type.TypeResolver;
import io.mvwatch.engine.type.Types;
import io.mvwatch.engine.type.VariantType;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.BiFunction;

/** The functions that tell what a JSON, Dynamic or Variant value holds. */
public final class ObjectFunctions {
    private static final int NO_ALTERNATIVE = -1;

    private ObjectFunctions() {}

    public static void declare(Family family) {
        family.add("dynamicType", call -> {
                    call.requireCount(1);
                    call.type(0, DynamicType.class);
                    return Kernels.perRow(new LowCardinalityType(Types.STRING), (arguments, row, output) -> {
                        TypedValue value = ObjectColumn.typed(arguments.column(0), row);
                        output.appendString(
                                value.isNull() ? "None" : value.type().toString());
                    });
                })
                .with(Trait.TAKES_OBJECTS);
        family.add("variantType", ObjectFunctions::variantType).with(Trait.TAKES_OBJECTS);
        family.add("dynamicElement", call -> element(call, DynamicType.class)).with(Trait.TAKES_OBJECTS);
        family.add("variantElement", call -> element(call, VariantType.class)).with(Trait.TAKES_OBJECTS);
        family.add("JSONAllPaths", call -> paths(call, new ArrayType(Types.STRING), (path, value) -> Bytes.of(path)))
                .with(Trait.TAKES_OBJECTS);
        family.add(
                        "JSONAllPathsWithTypes",
                        call -> paths(
                                call,
                                new MapType(Types.STRING, Types.STRING),
                                (path, value) -> List.of(
                                        Bytes.of(path), Bytes.of(value.type().toString()))))
                .with(Trait.TAKES_OBJECTS);
    }

    private static Bound variantType(Call call) {
        call.requireCount(1);
        List<DataType> alternatives = call.type(0, VariantType.class).alternatives();
        List<EnumType.Member> members = new ArrayList<>(List.of(new EnumType.Member("None", NO_ALTERNATIVE)));
        alternatives.forEach(type -> members.add(new EnumType.Member(type.toString(), alternatives.indexOf(type))));
        return Kernels.perRow(
                new EnumType(Byte.SIZE, members),
                (arguments, row, output) -> output.appendLong(alternatives.indexOf(
                        ObjectColumn.typed(arguments.column(0), row).type())));
    }

    private static Bound element(Call call, Class<? extends DataType> kind) {
        if (call.count() != 2 || !kind.isInstance(call.type(0))) {
            throw call.unsupported();
        }
        return ObjectParts.ofType(call.type(0), TypeResolver.parse(call.constantString(1)))
                .orElseThrow(() -> call.refuse("finds no such type in " + call.type(0)));
    }

    private static Bound paths(Call call, DataType result, BiFunction<String, TypedValue, Object> element) {
        call.requireCount(1);
        call.type(0, JsonType.class);
        Shapes.requireNoNullable(call);
        return Kernels.perRow(
                result,
                (arguments, row, output) -> output.appendValue(
                        ((JsonObject) Objects.requireNonNull(arguments.column(0).value(row)))
                                .paths().entrySet().stream()
                                        .map(entry -> element.apply(entry.getKey(), entry.getValue()))
                                        .toList()));
    }
}
