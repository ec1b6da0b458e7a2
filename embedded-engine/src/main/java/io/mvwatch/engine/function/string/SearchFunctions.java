package io.mvwatch.engine.function.string;

import io.mvwatch.engine.column.ArrayColumn;
import io.mvwatch.engine.column.Bytes;
import io.mvwatch.engine.column.Column;
import io.mvwatch.engine.column.Rows;
import io.mvwatch.engine.column.StringColumn;
import io.mvwatch.engine.error.UnsupportedException;
import io.mvwatch.engine.function.Bound;
import io.mvwatch.engine.function.Call;
import io.mvwatch.engine.function.Family;
import io.mvwatch.engine.function.Flag;
import io.mvwatch.engine.function.Trait;
import io.mvwatch.engine.type.ArrayType;
import io.mvwatch.engine.type.DataType;
import io.mvwatch.engine.type.FixedStringType;
import io.mvwatch.engine.type.Types;
import java.util.List;
import java.util.function.BiPredicate;
import java.util.function.IntPredicate;
import java.util.function.ToLongFunction;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** Finding and replacing fixed pieces of text, and splitting at them. */
public final class SearchFunctions {
    private SearchFunctions() {}

    public static void declare(Family family) {
        UnaryOperator<Bytes> lower = text -> Texts.changeCase(text, false);
        family.add("position", call -> position(call, 0, UnaryOperator.identity(), Bytes::length))
                .with(Trait.CASE_INSENSITIVE);
        family.add("locate", call -> position(call, 1, UnaryOperator.identity(), Bytes::length))
                .with(Trait.CASE_INSENSITIVE);
        family.add("positionCaseInsensitive", call -> position(call, 0, lower, Bytes::length))
                .alias("instr");
        family.add("positionUTF8", call -> {
            Texts.require(call, "ss");
            return position(call, 0, UnaryOperator.identity(), Texts::characters);
        });
        family.add("startsWith", call -> test(call, "tt", (text, part) -> Texts.hasAt(text, part, 0)));
        family.add(
                "endsWith",
                call -> test(call, "tt", (text, part) -> Texts.hasAt(text, part, text.length() - part.length())));
        family.add("hasToken", SearchFunctions::hasToken);
        family.add("countSubstrings", SearchFunctions::count).with(Trait.CASE_INSENSITIVE);
        family.add("multiSearchAny", call -> searchAny(call, UnaryOperator.identity()));
        family.add("multiSearchAnyCaseInsensitive", call -> searchAny(call, lower));
        family.add("replaceOne", call -> replace(call, 1));
        family.add("replaceAll", call -> replace(call, Integer.MAX_VALUE))
                .alias("replace")
                .with(Trait.CASE_INSENSITIVE);
        family.add("splitByChar", call -> {
            if (Texts.constant(call, 0).length() != 1) {
                throw call.refuse("needs a separator of one byte");
            }
            return split(call);
        });
        family.add("splitByString", SearchFunctions::split);
        family.add("splitByWhitespace", call -> tokens(call, value -> value != ' ' && (value < '\t' || value > '\r')));
        family.add("alphaTokens", call -> tokens(call, value -> value < 0x80 && Character.isLetter(value)))
                .alias("splitByAlpha");
        family.add("arrayStringConcat", SearchFunctions::joinArray);
    }

    private static Bound position(Call call, int textIndex, UnaryOperator<Bytes> fold, ToLongFunction<Bytes> width) {
        Texts.require(call, "ss|i");
        return Texts.measuring(Types.UINT64, (arguments, row) -> {
            Bytes text = fold.apply(Texts.bytes(arguments, textIndex, row));
            long start = call.count() == 3 ? Math.max(0, Texts.integer(call, arguments, 2, row) - 1) : 0;
            int found = start > text.length()
                    ? -1
                    : Texts.indexOf(text, fold.apply(Texts.bytes(arguments, 1 - textIndex, row)), (int) start);
            return found < 0 ? 0 : width.applyAsLong(text.slice(0, found)) + 1;
        });
    }

    private static Bound test(Call call, String signature, BiPredicate<Bytes, Bytes> test) {
        Texts.require(call, signature);
        return Texts.measuring(
                Types.UINT8,
                (arguments, row) -> test.test(Texts.bytes(arguments, 0, row), Texts.bytes(arguments, 1, row)) ? 1 : 0);
    }

    private static Bound hasToken(Call call) {
        Bytes token = Texts.constant(call, 1);
        if (token.length() == 0
                || IntStream.range(0, token.length()).anyMatch(position -> isSeparator(token, position))) {
            throw new UnsupportedException("hasToken of anything but one token");
        }
        return test(call, "ss", (text, part) -> {
            int found = Texts.indexOf(text, part, 0);
            while (found >= 0 && !(isSeparator(text, found - 1) && isSeparator(text, found + part.length()))) {
                found = Texts.indexOf(text, part, found + 1);
            }
            return found >= 0;
        });
    }

    private static boolean isSeparator(Bytes text, int position) {
        return position < 0
                || position >= text.length()
                || (text.at(position) < 0x80 && !Character.isLetterOrDigit(text.at(position)));
    }

    private static Bound count(Call call) {
        Texts.require(call, "ss");
        return Texts.measuring(Types.UINT64, (arguments, row) -> {
            Bytes text = Texts.bytes(arguments, 0, row);
            Bytes part = Texts.bytes(arguments, 1, row);
            long count = 0;
            for (int found = Texts.indexOf(text, part, 0);
                    found >= 0 && part.length() > 0;
                    found = Texts.indexOf(text, part, found + part.length())) {
                count++;
            }
            return count;
        });
    }

    private static Bound searchAny(Call call, UnaryOperator<Bytes> fold) {
        if (!call.types().equals(List.of(Types.STRING, new ArrayType(Types.STRING)))) {
            throw call.unsupported();
        }
        return Texts.measuring(Types.UINT8, (arguments, row) -> {
            Bytes text = fold.apply(Texts.bytes(arguments, 0, row));
            ArrayColumn needles = arguments.arrays(1);
            for (int position = needles.start(row); position < needles.end(row); position++) {
                if (text.length() == 0 && needles.elements().getBytes(position).length() == 0) {
                    throw new UnsupportedException(call.name() + " for an empty needle in an empty text");
                }
                if (Texts.indexOf(text, fold.apply(needles.elements().getBytes(position)), 0) >= 0) {
                    return 1;
                }
            }
            return 0;
        });
    }

    private static Bound replace(Call call, int most) {
        Texts.require(call, "sss");
        return Texts.writing(Types.STRING, (arguments, row, output) -> {
            Bytes text = Texts.bytes(arguments, 0, row);
            Bytes part = Texts.bytes(arguments, 1, row);
            int position = 0;
            int found = part.length() == 0 ? -1 : Texts.indexOf(text, part, 0);
            for (int done = 0; done < most && found >= 0; done++) {
                output.write(text.slice(position, found));
                output.write(Texts.bytes(arguments, 2, row));
                position = found + part.length();
                found = Texts.indexOf(text, part, position);
            }
            output.write(text.slice(position, text.length()));
        });
    }

    /** With a limit, what follows the last piece is dropped, unless a setting adds it to that piece. */
    private static Bound split(Call call) {
        Texts.require(call, "ss|i");
        Bytes separator = Texts.constant(call, 0);
        long limit = call.count() == 3 && call.constantLong(2) > 0 ? call.constantLong(2) : Long.MAX_VALUE;
        boolean keepsRest = call.environment().isOn(Flag.SPLITBY_MAX_SUBSTRINGS_INCLUDES_REMAINING_STRING);
        if (separator.length() == 1 && limit == Long.MAX_VALUE) {
            return new Bound(
                    new ArrayType(Types.STRING),
                    arguments -> splitAtByte(arguments.strings(1), (byte) separator.at(0)));
        }
        return Texts.splitting(1, (text, pieces) -> {
            int position = 0;
            for (long count = 0; count < limit && position < text.length() + Math.min(1, separator.length()); count++) {
                int found = separator.length() == 0 ? position + 1 : Texts.indexOf(text, separator, position);
                int end = found < 0 || (keepsRest && count == limit - 1) ? text.length() : found;
                pieces.accept(text.slice(position, end));
                position = end + separator.length();
            }
        });
    }

    /** The separators of all rows are found in one pass. */
    private static ArrayColumn splitAtByte(StringColumn texts, byte separator) {
        int[] rowEnds = texts.offsets();
        int[] separators = ByteSearch.all(texts.bytes(), rowEnds[texts.size()], separator);
        int[] starts = new int[Rows.checkedLength(separators.length - 1L + texts.size())];
        int[] lengths = new int[starts.length + 1];
        int[] offsets = new int[texts.size() + 1];
        int next = 0;
        int start = 0;
        for (int row = 0; row < texts.size(); row++) {
            int end = rowEnds[row + 1];
            for (; separators[next] < end; next++) {
                int cut = separators[next];
                starts[next + row] = start;
                lengths[next + row + 1] = cut - start;
                start = cut + 1;
            }
            starts[next + row] = start;
            lengths[next + row + 1] = end - start;
            offsets[row + 1] = next + row + 1;
            start = end;
        }
        return new ArrayColumn(StringColumn.ofRanges(texts.bytes(), starts, lengths), offsets);
    }

    private static Bound tokens(Call call, IntPredicate belongs) {
        Texts.require(call, "s");
        return Texts.splitting(0, (text, pieces) -> {
            int start = 0;
            for (int position = 0; position <= text.length(); position++) {
                if (position == text.length() || !belongs.test(text.at(position))) {
                    if (position > start) {
                        pieces.accept(text.slice(start, position));
                    }
                    start = position + 1;
                }
            }
        });
    }

    private static Bound joinArray(Call call) {
        call.requireCount(1, 2);
        DataType element = call.type(0, ArrayType.class).element();
        Bytes separator = call.count() == 2 ? Texts.constant(call, 1) : Bytes.EMPTY;
        if (element.unwrapped() instanceof FixedStringType) {
            throw call.unsupported();
        }
        UnaryOperator<Column> cast = call.cast(element, element.isNullable() ? Types.STRING.nullable() : Types.STRING);
        return new Bound(Types.STRING, arguments -> {
            ArrayColumn arrays = arguments.arrays(0);
            Column texts = cast.apply(arrays.elements());
            return Texts.writing(Types.STRING, (given, row, output) -> {
                        Bytes before = Bytes.EMPTY;
                        for (int position = arrays.start(row); position < arrays.end(row); position++) {
                            if (!texts.isNull(position)) {
                                output.write(before);
                                output.write(texts.getBytes(position));
                                before = separator;
                            }
                        }
                    })
                    .kernel()
                    .apply(arguments);
        });
    }
}
