package io.mvwatch.engine.function.json;

import io.mvwatch.engine.column.Bytes;
import io.mvwatch.engine.column.Column;
import io.mvwatch.engine.function.Bound;
import io.mvwatch.engine.function.Call;
import io.mvwatch.engine.function.Declaration;
import io.mvwatch.engine.function.Family;
import io.mvwatch.engine.function.Kernels;
import io.mvwatch.engine.function.Trait;
import io.mvwatch.engine.function.array.Shapes;
import io.mvwatch.engine.function.string.Texts;
import io.mvwatch.engine.text.Json;
import io.mvwatch.engine.text.JsonExtraction;
import io.mvwatch.engine.text.JsonNumbers;
import io.mvwatch.engine.text.JsonText;
import io.mvwatch.engine.text.TextForm;
import io.mvwatch.engine.text.ValueWriter;
import io.mvwatch.engine.type.ArrayType;
import io.mvwatch.engine.type.DataType;
import io.mvwatch.engine.type.EnumType;
import io.mvwatch.engine.type.TupleType;
import io.mvwatch.engine.type.TypeResolver;
import io.mvwatch.engine.type.Types;
import java.util.List;
import java.util.Map;

/** The functions that follow a path of names and positions into a JSON text. Where it leads nowhere they give a default. */
public final class JsonFunctions {
    private static final EnumType KINDS = (EnumType)
            TypeResolver.parse(
                    "Enum8('Null' = 0, 'String' = 34, 'Array' = 91, 'Bool' = 98, 'Double' = 100, 'Int64' = 105, 'UInt64' = 117, 'Object' = 123)");

    private JsonFunctions() {}

    public static void declare(Family family) {
        add(family, "JSONExtractString", call -> extract(call, 0, Types.STRING, extraction(call, Types.STRING)));
        Map.of("Int", Types.INT64, "UInt", Types.UINT64, "Float", Types.FLOAT64)
                .forEach((name, type) -> add(
                        family,
                        "JSONExtract" + name,
                        call -> extract(
                                call,
                                0,
                                type,
                                value -> value instanceof Json.Truth ? null : JsonNumbers.from(value, type))));
        add(family, "JSONExtractBool", call -> extract(call, 0, Types.UINT8, JsonFunctions::truth));
        add(family, "JSONExtract", JsonFunctions::extractType);
        add(family, "JSONExtractRaw", call -> extract(call, 0, Types.STRING, JsonText::print));
        add(
                family,
                "JSONExtractArrayRaw",
                call -> extract(call, 0, new ArrayType(Types.STRING), JsonExtraction.array(JsonText::print)));
        add(
                family,
                "JSONExtractKeys",
                call -> extract(
                        call,
                        0,
                        new ArrayType(Types.STRING),
                        value -> value instanceof Json.Container object
                                ? object.names().stream().map(Bytes::of).toList()
                                : null));
        add(
                family,
                "JSONExtractKeysAndValues",
                call -> extract(
                        call,
                        1,
                        pairs(namedType(call)),
                        JsonExtraction.entries(extraction(call, namedType(call)), false)));
        add(
                family,
                "JSONExtractKeysAndValuesRaw",
                call -> extract(call, 0, pairs(Types.STRING), JsonExtraction.entries(JsonText::print, true)));
        add(family, "JSONHas", call -> extract(call, 0, Types.UINT8, value -> 1L));
        add(family, "isValidJSON", call -> {
            call.requireCount(1);
            return extract(call, 0, Types.UINT8, value -> 1L);
        });
        add(
                family,
                "JSONLength",
                call -> extract(
                        call,
                        0,
                        Types.UINT64,
                        value -> value instanceof Json.Container container
                                ? (Object) (long) container.items().size()
                                : null));
        add(
                family,
                "JSONType",
                call -> extract(
                        call, 0, KINDS, value -> KINDS.valueOf(value.kind()).orElseThrow()));
        family.add("JSONArrayLength", call -> {
                    Texts.require(call, "s");
                    return extract(
                            call,
                            0,
                            Types.UINT64.nullable(),
                            value -> value instanceof Json.Container array && !array.isObject()
                                    ? (Object) (long) array.items().size()
                                    : null);
                })
                .alias("JSON_ARRAY_LENGTH");
        family.add("toJSONString", JsonFunctions::toText);
    }

    private static void add(Family family, String name, Declaration.Binder binder) {
        family.add(name, binder).with(Trait.DROPS_LOW_CARDINALITY);
    }

    private static JsonExtraction extraction(Call call, DataType type) {
        return JsonExtraction.to(type, call.environment().zone());
    }

    /** The extraction of JSON and Dynamic remembers the rows before, so each block gets its own. */
    private static Bound extractType(Call call) {
        DataType type = namedType(call);
        Bound bound = extract(call, 1, type, extraction(call, type));
        return Types.hasObjects(type)
                ? new Bound(
                        type,
                        arguments -> extract(call, 1, type, extraction(call, type))
                                .kernel()
                                .apply(arguments))
                : bound;
    }

    private static Object truth(Json value) {
        return value.equals(new Json.Truth(true))
                        || (value instanceof Json.Whole whole && whole.value().signum() != 0)
                ? 1L
                : 0L;
    }

    private static DataType namedType(Call call) {
        call.requireCount(2, Integer.MAX_VALUE);
        return TypeResolver.parse(call.constantString(call.count() - 1));
    }

    private static DataType pairs(DataType value) {
        return new ArrayType(new TupleType(List.of(Types.STRING, value)));
    }

    /** The last {@code trailing} arguments are no part of the path. */
    private static Bound extract(Call call, int trailing, DataType result, JsonExtraction extraction) {
        int end = call.count() - trailing;
        if (!result.canBeNullable() && !result.isNullable()) {
            Shapes.requireNoNullable(call);
        }
        if (call.type(0) != Types.STRING
                || !call.types().subList(1, end).stream()
                        .allMatch(step -> step == Types.STRING || step.isNativeInteger())) {
            throw call.unsupported();
        }
        return Kernels.perRow(result, (arguments, row, output) -> {
            Json value = JsonText.parse(Texts.bytes(arguments, 0, row));
            for (int index = 1; index < end; index++) {
                Column step = arguments.encoded(index);
                value = !(value instanceof Json.Container container)
                        ? null
                        : call.type(index) == Types.STRING
                                ? container.member(step.getString(row))
                                : container.item(step.getLong(row));
            }
            output.appendValue(value == null ? null : JsonExtraction.boxed(extraction.from(value)));
        });
    }

    private static Bound toText(Call call) {
        call.requireCount(1);
        return new Bound(Types.STRING, arguments -> {
            ValueWriter writer = ValueWriter.of(
                    call.type(0),
                    arguments.column(0),
                    TextForm.JSON,
                    call.environment().zone());
            return Texts.writing(Types.STRING, (same, row, output) -> writer.write(row, output))
                    .kernel()
                    .apply(arguments);
        });
    }
}
