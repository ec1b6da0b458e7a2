package io.mvwatch.engine.function.string;

import io.mvwatch.engine.column.Bytes;
import io.mvwatch.engine.column.Column;
import io.mvwatch.engine.column.Columns;
import io.mvwatch.engine.column.Rows;
import io.mvwatch.engine.column.StringColumn;
import io.mvwatch.engine.column.StringParts;
import io.mvwatch.engine.error.UnsupportedException;
import io.mvwatch.engine.function.Bound;
import io.mvwatch.engine.function.Call;
import io.mvwatch.engine.function.Family;
import io.mvwatch.engine.function.Kernels;
import io.mvwatch.engine.function.Trait;
import io.mvwatch.engine.function.conversion.Padding;
import io.mvwatch.engine.type.ArrayType;
import io.mvwatch.engine.type.DataType;
import io.mvwatch.engine.type.Layout;
import io.mvwatch.engine.type.MapType;
import io.mvwatch.engine.type.Types;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.LongUnaryOperator;
import java.util.function.ToLongFunction;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Measuring, joining and changing strings. Some of the names take arrays and maps too. */
public final class StringFunctions {
    private static final int MOST_REPEATS = 1_000_000;

    private StringFunctions() {}

    public static void declare(Family family) {
        family.add("length", call -> size(call, Types.UINT64, size -> size))
                .alias("OCTET_LENGTH", "CARDINALITY")
                .with(Trait.CASE_INSENSITIVE);
        family.add("empty", call -> size(call, Types.UINT8, size -> size == 0 ? 1 : 0));
        family.add("notEmpty", call -> size(call, Types.UINT8, size -> size == 0 ? 0 : 1));
        family.add("lengthUTF8", call -> measure(call, Types.UINT64, Texts::characters))
                .alias("CHAR_LENGTH", "CHARACTER_LENGTH")
                .with(Trait.CASE_INSENSITIVE);
        family.add("isValidUTF8", call -> measure(call, Types.UINT8, text -> Texts.isUtf8(text) ? 1 : 0));
        family.add("ascii", call -> measure(call, Types.INT32, text -> text.length() == 0 ? 0 : text.at(0)))
                .with(Trait.CASE_INSENSITIVE);
        family.add("lower", call -> changeCase(call, false)).alias("lcase").with(Trait.CASE_INSENSITIVE);
        family.add("upper", call -> changeCase(call, true)).alias("ucase").with(Trait.CASE_INSENSITIVE);
        family.add(
                "lowerUTF8",
                call -> Texts.mapping(call, text -> Bytes.of(Texts.decode(text).toLowerCase(Locale.ROOT))));
        family.add(
                "upperUTF8",
                call -> Texts.mapping(call, text -> Bytes.of(Texts.decode(text).toUpperCase(Locale.ROOT))));
        family.add(
                        "reverse",
                        call -> call.type(0) instanceof ArrayType
                                ? call.bind("arrayReverse", call.type(0))
                                : sameType(call, StringFunctions::reverse))
                .with(Trait.CASE_INSENSITIVE);
        family.add(
                "reverseUTF8",
                call -> Texts.mapping(
                        call,
                        text -> Bytes.of(
                                new StringBuilder(Texts.decode(text)).reverse().toString())));
        family.add("toStringCutToZero", call -> {
            Texts.require(call, "t");
            return Kernels.stringToString(Types.STRING, (text, output) -> {
                int zero = Texts.indexOf(text, Bytes.of("\0"), 0);
                output.write(zero < 0 ? text : text.slice(0, zero));
            });
        });
        family.add("concat", StringFunctions::concat).with(Trait.CASE_INSENSITIVE);
        family.add("concatAssumeInjective", StringFunctions::concat);
        family.add("concatWithSeparator", call -> join(call, 1, Texts.constant(call, 0)))
                .alias("concat_ws")
                .with(Trait.CASE_INSENSITIVE);
        family.add("format", StringFunctions::format);
        family.add("repeat", call -> repeat(call, "si")).with(Trait.CASE_INSENSITIVE);
        family.add("space", call -> repeat(call, "i")).with(Trait.CASE_INSENSITIVE);
        family.add("char", call -> {
                    Texts.require(call, "i".repeat(Math.max(1, call.count())));
                    return Texts.writing(
                            Types.STRING,
                            (arguments, row, output) -> IntStream.range(0, arguments.count())
                                    .forEach(index ->
                                            output.write((int) arguments.longs(index)[row])));
                })
                .with(Trait.CASE_INSENSITIVE);
    }

    private static Bound size(Call call, DataType result, LongUnaryOperator fromSize) {
        call.requireCount(1);
        DataType type = call.type(0);
        if (type.layout() == Layout.ARRAY) {
            return Texts.measuring(
                    result,
                    (arguments, row) -> fromSize.applyAsLong(arguments.arrays(0).length(row)));
        } else if (type.layout() != Layout.BYTES || (!type.isString() && result == Types.UINT64)) {
            throw call.unsupported();
        }
        // A value of fixed width is empty when all its bytes are zero.
        boolean strips = type != Types.STRING && result == Types.UINT8;
        return Kernels.stringToLong(
                result,
                text -> fromSize.applyAsLong(strips ? Padding.strip(text).length() : text.length()));
    }

    private static Bound measure(Call call, DataType result, ToLongFunction<Bytes> measure) {
        Texts.require(call, "t");
        return Kernels.stringToLong(result, measure);
    }

    /** No length changes, so all rows are changed at once. */
    private static Bound changeCase(Call call, boolean upper) {
        Texts.require(call, "t");
        return new Bound(call.type(0), arguments -> {
            StringColumn texts = arguments.strings(0);
            return new StringColumn(
                    Texts.changeCase(new Bytes(texts.bytes(), 0, texts.offsets()[texts.size()]), upper)
                            .array(),
                    texts.offsets());
        });
    }

    private static Bound sameType(Call call, UnaryOperator<Bytes> function) {
        Texts.require(call, "t");
        return Kernels.stringToString(call.type(0), (text, output) -> output.write(function.apply(text)));
    }

    private static Bytes reverse(Bytes text) {
        byte[] bytes = new byte[text.length()];
        for (int position = 0; position < bytes.length; position++) {
            bytes[position] = (byte) text.at(bytes.length - 1 - position);
        }
        return Bytes.of(bytes);
    }

    private static Bound concat(Call call) {
        for (Layout layout : List.of(Layout.ARRAY, Layout.TUPLE)) {
            if (call.count() > 1
                    && call.types().stream()
                            .allMatch(type -> type.layout() == layout
                                    && type.getClass() == call.type(0).getClass())) {
                return call.bind(
                        layout == Layout.TUPLE
                                ? "tupleConcat"
                                : call.type(0) instanceof MapType ? "mapConcat" : "arrayConcat",
                        call.types().toArray(new DataType[0]));
            }
        }
        return call.count() == 1 ? call.bind("toString", call.type(0)) : join(call, 0, Bytes.EMPTY);
    }

    private static Bound join(Call call, int first, Bytes separator) {
        List<Bytes> glue = IntStream.rangeClosed(first, call.count())
                .mapToObj(index -> index == first || index == call.count() ? Bytes.EMPTY : separator)
                .toList();
        return interleave(call, glue, Rows.range(first, call.count()));
    }

    /** The arguments at {@code indexes} as text, with constant text before, between and after them. */
    private static Bound interleave(Call call, List<Bytes> glue, int[] indexes) {
        List<UnaryOperator<Column>> casts = call.types().stream()
                .map(type -> call.cast(type.isString() ? Types.STRING : type, Types.STRING))
                .toList();
        return new Bound(Types.STRING, arguments -> {
            List<Column> parts = new ArrayList<>();
            for (int position = 0; position <= indexes.length; position++) {
                if (glue.get(position).length() > 0) {
                    parts.add(Columns.constant(Types.STRING, glue.get(position), arguments.rows()));
                }
                if (position < indexes.length) {
                    parts.add(casts.get(indexes[position]).apply(arguments.encoded(indexes[position])));
                }
            }
            return new StringParts(parts, arguments.rows()).concatenated();
        });
    }

    private static Bound format(Call call) {
        call.requireCount(2, Integer.MAX_VALUE);
        String pattern = Texts.decode(Texts.constant(call, 0));
        Matcher field = Pattern.compile("\\{\\{|}}|\\{(\\d{0,4})}|[{}]").matcher(pattern);
        List<Bytes> glue = new ArrayList<>();
        IntStream.Builder indexes = IntStream.builder();
        Set<Boolean> numbered = new HashSet<>();
        StringBuilder literal = new StringBuilder();
        while (field.find()) {
            field.appendReplacement(
                    literal, field.group(1) == null ? field.group().substring(1) : "");
            if (field.group(1) != null) {
                numbered.add(!field.group(1).isEmpty());
                int index = 1 + (field.group(1).isEmpty() ? glue.size() : Integer.parseInt(field.group(1)));
                if (index >= call.count() || numbered.size() > 1) {
                    throw call.refuse("has a pattern that does not fit its arguments");
                }
                indexes.add(index);
                glue.add(Bytes.of(literal.toString()));
                literal.setLength(0);
            } else if (field.group().length() == 1) {
                throw new UnsupportedException("the format pattern '" + pattern + "'");
            }
        }
        glue.add(Bytes.of(field.appendTail(literal).toString()));
        return interleave(call, glue, indexes.build().toArray());
    }

    private static Bound repeat(Call call, String signature) {
        Texts.require(call, signature);
        return Texts.writing(Types.STRING, (arguments, row, output) -> {
            long count = Texts.integer(call, arguments, call.count() - 1, row);
            if (count > MOST_REPEATS) {
                throw call.refuse("repeats at most " + MOST_REPEATS + " times");
            }
            Bytes text = call.count() == 1 ? Bytes.of(" ") : Texts.bytes(arguments, 0, row);
            for (long done = 0; done < count; done++) {
                output.write(text);
            }
        });
    }
}
