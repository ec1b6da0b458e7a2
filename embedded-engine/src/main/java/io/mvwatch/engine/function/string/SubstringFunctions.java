package io.mvwatch.engine.function.string;

import io.mvwatch.engine.column.Bytes;
import io.mvwatch.engine.column.StringColumn;
import io.mvwatch.engine.error.UnsupportedException;
import io.mvwatch.engine.function.Arguments;
import io.mvwatch.engine.function.Bound;
import io.mvwatch.engine.function.Call;
import io.mvwatch.engine.function.Declaration;
import io.mvwatch.engine.function.Family;
import io.mvwatch.engine.function.Kernels;
import io.mvwatch.engine.function.Trait;
import io.mvwatch.engine.function.array.Span;
import io.mvwatch.engine.type.Types;
import java.util.stream.IntStream;

/** Cutting, trimming and padding. */
public final class SubstringFunctions {
    private static final int LONGEST_PADDED = 1_000_000;

    private static final int LENGTHS_REMEMBERED = 256;

    private interface Cut {
        Span span(int size, Arguments arguments, int row);
    }

    private SubstringFunctions() {}

    public static void declare(Family family) {
        declareCuts(family, "", false).alias("substr", "mid", "byteSlice");
        declareCuts(family, "UTF8", true);
        family.add("trimLeft", call -> trim(call, true, false)).alias("ltrim").with(Trait.CASE_INSENSITIVE);
        family.add("trimRight", call -> trim(call, false, true)).alias("rtrim").with(Trait.CASE_INSENSITIVE);
        family.add("trimBoth", call -> trim(call, true, true)).alias("trim").with(Trait.CASE_INSENSITIVE);
        family.add("leftPad", call -> pad(call, true)).alias("lpad").with(Trait.CASE_INSENSITIVE);
        family.add("rightPad", call -> pad(call, false)).alias("rpad").with(Trait.CASE_INSENSITIVE);
        family.add("substringIndex", SubstringFunctions::substringIndex)
                .alias("SUBSTRING_INDEX")
                .with(Trait.CASE_INSENSITIVE);
    }

    private static Declaration declareCuts(Family family, String suffix, boolean utf8) {
        family.add(
                        "left" + suffix,
                        call -> cut(
                                call,
                                "ti",
                                utf8,
                                (size, arguments, row) -> Span.of(size, 1, Texts.integer(call, arguments, 1, row))))
                .with(Trait.CASE_INSENSITIVE);
        family.add(
                        "right" + suffix,
                        call -> cut(call, "ti", utf8, (size, arguments, row) -> {
                            long count = Math.max(-size, Texts.integer(call, arguments, 1, row));
                            return Span.of(size, count < 0 ? 1 - count : -count, Long.MAX_VALUE);
                        }))
                .with(Trait.CASE_INSENSITIVE);
        return family.add(
                        "substring" + suffix,
                        call -> cut(call, "ti|i", utf8, (size, arguments, row) -> {
                            long offset = Texts.integer(call, arguments, 1, row);
                            if (offset < -size && call.count() == 3 && size > 0) {
                                throw new UnsupportedException("a substring that begins before its string");
                            }
                            return Span.of(
                                    size,
                                    offset,
                                    call.count() == 3 ? Texts.integer(call, arguments, 2, row) : Long.MAX_VALUE);
                        }))
                .with(Trait.CASE_INSENSITIVE);
    }

    private static Bound cut(Call call, String signature, boolean utf8, Cut cut) {
        Texts.require(call, utf8 ? signature.replace('t', 's') : signature);
        if (!utf8 && IntStream.range(1, call.count()).allMatch(call::isConstant)) {
            return new Bound(Types.STRING, arguments -> cutAlike(arguments, cut));
        }
        return Texts.writing(Types.STRING, (arguments, row, output) -> {
            Bytes text = Texts.bytes(arguments, 0, row);
            if (utf8) {
                String characters = Texts.decode(text);
                Span span = cut.span(Texts.characters(text), arguments, row);
                output.write(characters.substring(
                        characters.offsetByCodePoints(0, span.from()), characters.offsetByCodePoints(0, span.to())));
            } else {
                Span span = cut.span(text.length(), arguments, row);
                output.write(text.slice(span.from(), span.to()));
            }
        });
    }

    /** With constant positions, strings of one length are cut at the same places. */
    private static StringColumn cutAlike(Arguments arguments, Cut cut) {
        StringColumn texts = arguments.strings(0);
        Span[] byLength = new Span[LENGTHS_REMEMBERED];
        int[] starts = new int[texts.size()];
        int[] lengths = new int[texts.size() + 1];
        for (int row = 0; row < texts.size(); row++) {
            int length = texts.length(row);
            Span span = length < byLength.length ? byLength[length] : null;
            if (span == null) {
                span = cut.span(length, arguments, row);
                if (length < byLength.length) {
                    byLength[length] = span;
                }
            }
            starts[row] = texts.start(row) + span.from();
            lengths[row + 1] = span.to() - span.from();
        }
        return StringColumn.ofRanges(texts.bytes(), starts, lengths);
    }

    private static Bound trim(Call call, boolean left, boolean right) {
        Texts.require(call, "s|s");
        boolean[] trimmed = new boolean[256];
        for (byte value : call.count() == 2 ? Texts.constant(call, 1).toArray() : new byte[] {' '}) {
            trimmed[value & 0xFF] = true;
        }
        return Kernels.stringToString(Types.STRING, (text, output) -> {
            int from = 0;
            int to = text.length();
            while (left && from < to && trimmed[text.at(from)]) {
                from++;
            }
            while (right && from < to && trimmed[text.at(to - 1)]) {
                to--;
            }
            output.write(text.slice(from, to));
        });
    }

    private static Bound pad(Call call, boolean left) {
        Texts.require(call, "ti|s");
        Bytes filler =
                call.count() == 3 && Texts.constant(call, 2).length() > 0 ? Texts.constant(call, 2) : Bytes.of(" ");
        return Texts.writing(Types.STRING, (arguments, row, output) -> {
            Bytes text = Texts.bytes(arguments, 0, row);
            long length = Texts.integer(call, arguments, 1, row);
            if (length < 0 || length > LONGEST_PADDED) {
                throw call.refuse("pads to between 0 and " + LONGEST_PADDED + " bytes");
            }
            Bytes kept = text.slice(0, (int) Math.min(length, text.length()));
            output.write(left ? Bytes.EMPTY : kept);
            for (int index = 0; index < length - kept.length(); index++) {
                output.write(filler.at(index % filler.length()));
            }
            output.write(left ? kept : Bytes.EMPTY);
        });
    }

    private static Bound substringIndex(Call call) {
        Texts.require(call, "ssi");
        Bytes delimiter = Texts.constant(call, 1);
        if (delimiter.length() != 1) {
            throw call.refuse("needs a delimiter of one byte");
        }
        return Texts.writing(Types.STRING, (arguments, row, output) -> {
            Bytes text = Texts.bytes(arguments, 0, row);
            long count = Texts.integer(call, arguments, 2, row);
            long seen = 0;
            int kept = 0;
            while (kept < text.length() && count != 0) {
                if (text.at(count > 0 ? kept : text.length() - 1 - kept) == delimiter.at(0)
                        && ++seen == Math.abs(count)) {
                    break;
                }
                kept++;
            }
            output.write(count > 0 ? text.slice(0, kept) : text.slice(text.length() - kept, text.length()));
        });
    }
}
