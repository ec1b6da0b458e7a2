package io.mvwatch.engine.function.string;

import com.google.common.base.Utf8;
import io.mvwatch.engine.column.ArrayColumnBuilder;
import io.mvwatch.engine.column.Bytes;
import io.mvwatch.engine.column.LongColumn;
import io.mvwatch.engine.column.StringColumnBuilder;
import io.mvwatch.engine.error.UnsupportedException;
import io.mvwatch.engine.function.Arguments;
import io.mvwatch.engine.function.Bound;
import io.mvwatch.engine.function.Call;
import io.mvwatch.engine.function.Kernels;
import io.mvwatch.engine.type.ArrayType;
import io.mvwatch.engine.type.DataType;
import io.mvwatch.engine.type.Types;
import java.util.Arrays;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/** The checks and loops that the string functions share. */
public final class Texts {
    /** Writes one row's result. */
    public interface Writer {
        void write(Arguments arguments, int row, StringColumnBuilder output);
    }

    /** Gives the pieces of one string to a sink. */
    public interface Splitter {
        void split(Bytes text, Consumer<Bytes> pieces);
    }

    /** One row's result. */
    public interface Measure {
        long of(Arguments arguments, int row);
    }

    private Texts() {}

    /** Requires one argument for each letter: s for a String, t for a String or FixedString, i for an integer. Those after a bar may be left out. */
    public static void require(Call call, String signature) {
        String letters = signature.replace("|", "");
        if (call.count() > letters.length()) {
            throw call.unsupported();
        }
        call.requireCount(signature.contains("|") ? signature.indexOf('|') : letters.length(), letters.length());
        for (int index = 0; index < call.count(); index++) {
            DataType type = call.type(index);
            char letter = letters.charAt(index);
            if (!(letter == 'i' ? type.isNativeInteger() : letter == 't' ? type.isString() : type == Types.STRING)) {
                throw call.unsupported();
            }
        }
    }

    public static Bound writing(DataType result, Writer writer) {
        return new Bound(result, arguments -> {
            StringColumnBuilder output = new StringColumnBuilder();
            for (int row = 0; row < arguments.rows(); row++) {
                writer.write(arguments, row, output);
                output.endRow();
            }
            return output.build();
        });
    }

    public static Bound measuring(DataType result, Measure measure) {
        return new Bound(result, arguments -> {
            long[] results = new long[arguments.rows()];
            for (int row = 0; row < results.length; row++) {
                results[row] = measure.of(arguments, row);
            }
            return new LongColumn(results);
        });
    }

    /** An array of the pieces of the argument at {@code index}. */
    public static Bound splitting(int index, Splitter splitter) {
        return new Bound(new ArrayType(Types.STRING), arguments -> {
            ArrayColumnBuilder output = new ArrayColumnBuilder(new StringColumnBuilder());
            for (int row = 0; row < arguments.rows(); row++) {
                splitter.split(bytes(arguments, index, row), output.elements()::appendBytes);
                output.endRow();
            }
            return output.build();
        });
    }

    /** A function from one String to another. */
    public static Bound mapping(Call call, UnaryOperator<Bytes> function) {
        require(call, "s");
        return Kernels.stringToString(Types.STRING, (text, output) -> output.write(function.apply(text)));
    }

    public static Bytes bytes(Arguments arguments, int index, int row) {
        return arguments.encoded(index).getBytes(row);
    }

    /** An argument that the engine takes only as a constant. */
    public static Bytes constant(Call call, int index) {
        if (!call.isConstant(index) || !call.type(index).isString()) {
            throw new UnsupportedException(
                    call.name() + " with an argument " + (index + 1) + " that is not a constant string");
        }
        return call.constant(index).getBytes(0);
    }

    static long integer(Call call, Arguments arguments, int index, int row) {
        long value = arguments.encoded(index).getLong(row);
        if (value < 0 && call.type(index) == Types.UINT64) {
            throw new UnsupportedException(call.name() + " with a position past Int64");
        }
        return value;
    }

    /** The text of valid UTF-8. What ClickHouse does with other bytes is mostly left undefined. */
    public static String decode(Bytes bytes) {
        if (!isUtf8(bytes)) {
            throw new UnsupportedException("bytes that are not UTF-8 in a function of characters");
        }
        return bytes.toString();
    }

    static boolean isUtf8(Bytes bytes) {
        return Utf8.isWellFormed(bytes.array(), bytes.from(), bytes.length());
    }

    public static boolean hasAt(Bytes text, Bytes part, int position) {
        return position >= 0
                && position + part.length() <= text.length()
                && Arrays.equals(
                        text.array(),
                        text.from() + position,
                        text.from() + position + part.length(),
                        part.array(),
                        part.from(),
                        part.to());
    }

    /** The first position from {@code start} on at which the needle stands, or -1. */
    public static int indexOf(Bytes text, Bytes needle, int start) {
        int length = needle.length();
        if (length == 0) {
            return start <= text.length() ? start : -1;
        }
        byte first = (byte) needle.at(0);
        int end = text.to() - length + 1;
        if (length == 1) {
            int found = ByteSearch.first(text.array(), text.from() + Math.min(start, text.length()), end, first);
            return (found - text.from()) | (found >> (Integer.SIZE - 1));
        }
        for (int from = text.from() + Math.min(start, text.length()); from < end; from++) {
            from = ByteSearch.first(text.array(), from, end, first);
            if (from < 0) {
                break;
            } else if (hasAt(text, needle, from - text.from())) {
                return from - text.from();
            }
        }
        return -1;
    }

    /** ASCII letters only. */
    static Bytes changeCase(Bytes text, boolean upper) {
        byte[] bytes = text.toArray();
        int first = upper ? 'a' : 'A';
        for (int index = 0; index < bytes.length; index++) {
            // Both differences are negative only for a letter.
            int isLetter = ((first - 1 - bytes[index]) & (bytes[index] - first - 26)) >> 31;
            bytes[index] = (byte) (bytes[index] ^ (isLetter & ('a' - 'A')));
        }
        return Bytes.of(bytes);
    }

    /** The number of bytes that begin a character. */
    static int characters(Bytes text) {
        int count = 0;
        for (int position = 0; position < text.length(); position++) {
            count += (text.at(position) & 0xC0) == 0x80 ? 0 : 1;
        }
        return count;
    }
}
