package io.mvwatch.engine.text;

import io.mvwatch.engine.calendar.Zone;
import io.mvwatch.engine.column.ArrayColumn;
import io.mvwatch.engine.column.Bytes;
import io.mvwatch.engine.column.Column;
import io.mvwatch.engine.column.JsonObject;
import io.mvwatch.engine.column.Numbers;
import io.mvwatch.engine.column.ObjectColumn;
import io.mvwatch.engine.column.StringColumnBuilder;
import io.mvwatch.engine.column.TupleColumn;
import io.mvwatch.engine.column.TypedValue;
import io.mvwatch.engine.error.ExecutionException;
import io.mvwatch.engine.error.UnsupportedException;
import io.mvwatch.engine.type.DataType;
import io.mvwatch.engine.type.DateTime64Type;
import io.mvwatch.engine.type.DecimalType;
import io.mvwatch.engine.type.EnumType;
import io.mvwatch.engine.type.FloatType;
import io.mvwatch.engine.type.IntervalType;
import io.mvwatch.engine.type.JsonType;
import io.mvwatch.engine.type.Layout;
import io.mvwatch.engine.type.MapType;
import io.mvwatch.engine.type.NullableType;
import io.mvwatch.engine.type.TupleType;
import io.mvwatch.engine.type.Types;
import java.math.BigDecimal;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** The writer of each type in each form. */
record ValueWriters(ZoneId session) {
    ValueWriter of(DataType type, Column column, TextForm form) {
        if (type instanceof NullableType nullable) {
            ValueWriter values = of(nullable.inner(), column.withoutNulls(), form);
            Bytes absent = Bytes.of(nullText(form));
            return (row, output) -> {
                if (column.isNull(row)) {
                    output.write(absent);
                } else {
                    values.write(row, output);
                }
            };
        } else if (type instanceof JsonType) {
            ValueWriter objects =
                    (row, output) -> writeObject((JsonObject) Objects.requireNonNull(column.value(row)), output);
            return form == TextForm.JSON ? objects : asString(objects, form);
        } else if (type.isDynamicOrVariant()) {
            return (row, output) -> writeTyped(ObjectColumn.typed(column, row), form, output);
        } else if (column instanceof TupleColumn tuples) {
            return tuple((TupleType) type, tuples, form);
        } else if (column instanceof ArrayColumn arrays) {
            return collection(type, arrays, form);
        } else if (type.isString()) {
            return (row, output) -> Escapes.write(form, column.getBytes(row), output);
        } else if (type instanceof EnumType members) {
            return (row, output) -> Escapes.write(form, Bytes.of(nameOf(members, column.getLong(row))), output);
        } else if (type.isNumber() || type instanceof IntervalType || type == Types.NOTHING) {
            return number(type, column, form);
        }
        ValueWriter bare = neverEscaped(type, column);
        return switch (form) {
            case PLAIN, ESCAPED -> bare;
            case QUOTED -> joined("'", List.of(bare), "'");
            case CSV, JSON -> joined("\"", List.of(bare), "\"");
        };
    }

    private void writeTyped(TypedValue value, TextForm form, StringColumnBuilder output) {
        if (value.isNull()) {
            output.write(nullText(form));
        } else {
            of(value.type().plain(), value.column(), form).write(0, output);
        }
    }

    /** The paths are sorted, so those of one inner object are neighbours. */
    private void writeObject(JsonObject object, StringColumnBuilder output) {
        List<String> open = List.of();
        String separator = "";
        output.write('{');
        for (Map.Entry<String, TypedValue> entry : object.paths().entrySet()) {
            List<String> names = List.of(entry.getKey().split("\\.", -1));
            int shared = 0;
            while (shared < open.size()
                    && shared < names.size() - 1
                    && open.get(shared).equals(names.get(shared))) {
                shared++;
            }
            output.write("}".repeat(open.size() - shared) + separator);
            for (int level = shared; level < names.size(); level++) {
                Escapes.write(TextForm.JSON, Bytes.of(names.get(level)), output);
                output.write(level < names.size() - 1 ? ":{" : ":");
            }
            writeTyped(entry.getValue(), TextForm.JSON, output);
            open = names.subList(0, names.size() - 1);
            separator = ",";
        }
        output.write("}".repeat(open.size() + 1));
    }

    private static String nullText(TextForm form) {
        return switch (form) {
            case PLAIN -> "ᴺᵁᴸᴸ";
            case ESCAPED, CSV -> "\\N";
            case QUOTED -> "NULL";
            case JSON -> "null";
        };
    }

    private static String nameOf(EnumType type, long value) {
        return type.nameOf(value)
                .orElseThrow(() -> new ExecutionException("The value " + value + " is not in " + type));
    }

    private static ValueWriter number(DataType type, Column column, TextForm form) {
        if (type == Types.BOOL) {
            return (row, output) -> output.write(column.getLong(row) == 0 ? "false" : "true");
        } else if (type instanceof FloatType floating) {
            return (row, output) -> output.write(
                    form == TextForm.JSON && !Double.isFinite(column.getDouble(row))
                            ? "null"
                            : FloatText.format(column.getDouble(row), floating));
        } else if (type instanceof DecimalType decimal) {
            return (row, output) -> output.write(new BigDecimal(Numbers.wide(type, column, row), decimal.scale())
                    .stripTrailingZeros()
                    .toPlainString());
        } else if (type.layout() == Layout.WIDE) {
            return (row, output) -> output.write(column.getWide(row).toString());
        }
        return (row, output) -> {
            long value = column.getLong(row);
            if (value < 0 && type == Types.UINT64) {
                output.write(Long.toUnsignedString(value));
            } else {
                output.writeDecimal(value);
            }
        };
    }

    private ValueWriter neverEscaped(DataType type, Column column) {
        if (type.isDate()) {
            return (row, output) -> TimeText.writeDate(column.getLong(row), output);
        } else if (type.isDateTime()) {
            Zone zone = Zone.of(type, session);
            long ticksPerSecond = type instanceof DateTime64Type precise ? precise.ticksPerSecond() : 1;
            return (row, output) -> TimeText.writeTime(column.getLong(row), ticksPerSecond, zone, output);
        } else if (type == Types.UUID) {
            return (row, output) -> output.write(UuidText.format(column.getBytes(row)));
        } else if (type == Types.IPV4) {
            return (row, output) -> output.write(IpText.formatV4(column.getLong(row)));
        } else if (type == Types.IPV6) {
            return (row, output) -> output.write(IpText.formatV6(column.getBytes(row)));
        }
        throw new UnsupportedException("printing " + type + " as text");
    }

    private ValueWriter tuple(TupleType type, TupleColumn column, TextForm form) {
        boolean asObject = form == TextForm.JSON && !type.names().isEmpty();
        TextForm inner = form == TextForm.JSON || form == TextForm.CSV ? form : TextForm.QUOTED;
        List<ValueWriter> elements = new ArrayList<>();
        for (int index = 0; index < type.elements().size(); index++) {
            ValueWriter element = of(type.elements().get(index), column.element(index), inner);
            Bytes name = asObject ? Bytes.of(type.names().get(index)) : Bytes.EMPTY;
            elements.add(asObject ? entry((row, output) -> Escapes.write(form, name, output), element) : element);
        }
        return switch (form) {
            case PLAIN, ESCAPED, QUOTED -> joined("(", elements, ")");
            case CSV -> joined("", elements, "");
            case JSON -> asObject ? joined("{", elements, "}") : joined("[", elements, "]");
        };
    }

    private ValueWriter collection(DataType type, ArrayColumn column, TextForm form) {
        if (form == TextForm.CSV) {
            return asString(collection(type, column, TextForm.QUOTED), form);
        }
        TextForm inner = form == TextForm.JSON ? form : TextForm.QUOTED;
        ValueWriter element = type instanceof MapType map
                ? mapEntry(map, (TupleColumn) column.elements(), inner)
                : of(Types.elementOf(type), column.elements(), inner);
        String brackets = type instanceof MapType ? "{}" : "[]";
        return (row, output) -> {
            output.write(brackets.charAt(0));
            for (int position = column.start(row); position < column.end(row); position++) {
                if (position > column.start(row)) {
                    output.write(',');
                }
                element.write(position, output);
            }
            output.write(brackets.charAt(1));
        };
    }

    private ValueWriter mapEntry(MapType type, TupleColumn entries, TextForm form) {
        ValueWriter key = form == TextForm.JSON
                ? asString(of(type.key(), entries.element(0), TextForm.PLAIN), form)
                : of(type.key(), entries.element(0), form);
        return entry(key, of(type.value(), entries.element(1), form));
    }

    private static ValueWriter asString(ValueWriter writer, TextForm form) {
        return (row, output) -> Escapes.write(form, writer.bytes(row), output);
    }

    private static ValueWriter entry(ValueWriter key, ValueWriter value) {
        return (row, output) -> {
            key.write(row, output);
            output.write(':');
            value.write(row, output);
        };
    }

    private static ValueWriter joined(String opening, List<ValueWriter> parts, String closing) {
        return (row, output) -> {
            output.write(opening);
            for (int index = 0; index < parts.size(); index++) {
                if (index > 0) {
                    output.write(',');
                }
                parts.get(index).write(row, output);
            }
            output.write(closing);
        };
    }
}
