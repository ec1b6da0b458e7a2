package io.mvwatch.migrations.rows;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import com.google.common.collect.Sets;
import io.mvwatch.engine.type.ArrayType;
import io.mvwatch.engine.type.DataType;
import io.mvwatch.engine.type.DateTime64Type;
import io.mvwatch.engine.type.DecimalType;
import io.mvwatch.engine.type.EnumType;
import io.mvwatch.engine.type.FixedStringType;
import io.mvwatch.engine.type.IntegerType;
import io.mvwatch.engine.type.JsonType;
import io.mvwatch.engine.type.MapType;
import io.mvwatch.engine.type.TupleType;
import io.mvwatch.engine.type.Types;
import io.mvwatch.engine.type.VariantType;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;

/**
 * The values of one made-up row, as JSON. Equal choices give equal values in all tables, so that joins find their rows.
 *
 * @param required the values that the row must have
 * @param choices a small number for each other slot
 * @param times those to choose from
 */
record MadeUpRow(Expectations expected, Map<Slot, String> required, ToIntFunction<Slot> choices, List<Instant> times) {
    private static final int ELEMENTS = 2;

    String json(Slot slot, DataType declared) {
        return json(slot, declared, choices.applyAsInt(slot));
    }

    private String json(Slot slot, DataType declared, int choice) {
        DataType type = declared.unwrapped();
        String wanted = required.get(slot);
        if (Conditions.NULL.equals(wanted)) {
            return "null";
        } else if (type instanceof ArrayType array) {
            // All arrays have one length, as the members of a Nested must.
            return IntStream.range(0, "".equals(wanted) ? 0 : ELEMENTS)
                    .mapToObj(index -> json(slot.element(), array.element(), choice + index))
                    .collect(joining(",", "[", "]"));
        } else if (type instanceof TupleType tuple && tuple.names().isEmpty()) {
            return tuple.elements().stream()
                    .map(element -> json(slot.element(), element, choice))
                    .collect(joining(",", "[", "]"));
        } else if (type instanceof TupleType tuple) {
            return object(
                    slot,
                    tuple.names(),
                    name -> tuple.elements().get(tuple.names().indexOf(name)));
        } else if (type instanceof MapType map) {
            String own = json(slot.at(List.of("")), map.key(), choice).replace("\"", "");
            return object(
                    slot,
                    Sets.union(Sets.difference(expected.keys(slot), Set.of(Slot.ELEMENT)), Set.of(own)),
                    key -> map.value());
        } else if (type instanceof JsonType object) {
            return object(
                    slot,
                    expected.keys(slot).isEmpty() ? Set.of("key") : expected.keys(slot),
                    key -> object.typedPaths().getOrDefault(key, inside(slot.at(List.of(key)))));
        } else if (type.isDynamicOrVariant()) {
            return json(
                    slot,
                    type instanceof VariantType variant ? variant.alternatives().get(0) : Types.STRING,
                    choice);
        }
        return type.isString() ? quoted(text(slot, type, choice)) : scalar(slot, type, choice);
    }

    private String object(Slot slot, Collection<String> keys, Function<String, DataType> types) {
        return keys.stream()
                .map(key -> quoted(key) + ":" + json(slot.at(List.of(key)), types.apply(key)))
                .collect(joining(",", "{", "}"));
    }

    /** The type of a value inside JSON, where nothing is declared. */
    private DataType inside(Slot slot) {
        DataType type = expected.type(slot).orElse(Types.STRING);
        if (expected.keys(slot).contains(Slot.ELEMENT)) {
            return new ArrayType(inside(slot.element()));
        }
        boolean isText = type.isDate() || type.isDateTime();
        return isText
                ? Types.STRING
                : expected.keys(slot).isEmpty() || type instanceof ArrayType || type instanceof TupleType
                        ? type
                        : JsonType.DEFAULT;
    }

    private String text(Slot slot, DataType type, int choice) {
        DataType inside = expected.type(slot).orElse(Types.STRING);
        String text;
        if (required.containsKey(slot)) {
            text = required.get(slot);
        } else if (inside.isDate() || inside.isDateTime()) {
            text = time(choice)
                    .toString()
                    .substring(0, inside.isDate() ? 10 : 19)
                    .replace('T', ' ');
        } else if (!inside(slot).isString() && !inside(slot).isDynamicOrVariant()) {
            text = json(slot, inside(slot), choice).replaceAll("^\"|\"$", "");
        } else {
            String word = Character.toString('a' + choice % 26) + (choice < 26 ? "" : choice / 26);
            Expectations.Form form = expected.form(slot).orElse(null);
            text = form == Expectations.Form.URL
                    ? "https://" + word + ".example/" + word + "?q=" + word
                    : form == Expectations.Form.HEX ? String.format(Locale.ROOT, "%032x", choice + 1) : word;
        }
        return type instanceof FixedStringType fixed && text.length() > fixed.length()
                ? text.substring(0, fixed.length())
                : text;
    }

    private String scalar(Slot slot, DataType type, int choice) {
        String wanted = required.get(slot);
        if (type instanceof EnumType labels) {
            return quoted(labels.members().stream()
                    .filter(member -> member.name().equals(wanted)
                            || String.valueOf(member.value()).equals(wanted))
                    .findFirst()
                    .orElse(labels.members().get(choice % labels.members().size()))
                    .name());
        } else if (type == Types.BOOL) {
            return String.valueOf(wanted == null ? choice % 2 == 0 : wanted.matches("1|true"));
        } else if (type.isNumber()) {
            return wanted != null && wanted.matches(type.isInteger() ? "-?\\d+" : "-?\\d+(\\.\\d+)?")
                    ? wanted
                    : number(slot, type, choice);
        } else if (wanted != null) {
            return quoted(wanted);
        } else if (type.isDate()) {
            return quoted(time(choice).toString().substring(0, 10));
        } else if (type.isDateTime()) {
            return quoted(time(choice).getEpochSecond() + (type instanceof DateTime64Type ? ".0" : ""));
        }
        if (expected.form(slot).equals(Optional.of(Expectations.Form.UUID_V7))) {
            return quoted(new UUID((time(choice).toEpochMilli() << 16) | 0x7000, Long.MIN_VALUE | choice).toString());
        }
        return quoted(
                type == Types.IPV4
                        ? "192.0.2." + (choice % 250 + 1)
                        : type == Types.IPV6 ? "2001:db8::" + (choice + 1) : new UUID(0, choice + 1L).toString());
    }

    /** Floats are multiples of a quarter, so their sums are exact in any order. */
    private String number(Slot slot, DataType type, int choice) {
        Expectations.Form form = expected.form(slot).orElse(Expectations.Form.URL);
        int bits = type instanceof IntegerType integer ? integer.bits() : Long.SIZE;
        if (form.compareTo(Expectations.Form.NANOSECONDS) <= 0
                && bits >= (form == Expectations.Form.SECONDS ? Integer.SIZE : Long.SIZE)) {
            return time(choice).getEpochSecond()
                    + "000".repeat(List.of(Expectations.Form.values()).indexOf(form));
        } else if (type instanceof DecimalType decimal && decimal.precision() - decimal.scale() < 2) {
            return "0." + (choice % 9 + 1);
        }
        return (choice % 99 + 1) + (type.isInteger() ? "" : ".25");
    }

    private Instant time(int choice) {
        return times.get(choice % times.size());
    }

    static String quoted(String text) {
        return '"' + new String(JsonStringEncoder.getInstance().quoteAsString(text)) + '"';
    }
}
