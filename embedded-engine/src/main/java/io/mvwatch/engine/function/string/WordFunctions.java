package io.mvwatch.engine.function.string;

import io.mvwatch.engine.column.ArrayColumn;
import io.mvwatch.engine.column.Bytes;
import io.mvwatch.engine.column.LongColumn;
import io.mvwatch.engine.column.StringColumn;
import io.mvwatch.engine.error.UnsupportedException;
import io.mvwatch.engine.function.Argument;
import io.mvwatch.engine.function.Bound;
import io.mvwatch.engine.function.Call;
import io.mvwatch.engine.function.Family;
import io.mvwatch.engine.function.Kernels;
import io.mvwatch.engine.function.Trait;
import io.mvwatch.engine.type.Types;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Words, tokens and single characters. */
public final class WordFunctions {
    private static final Pattern WORD = Pattern.compile("[A-Za-z0-9]+");

    private WordFunctions() {}

    public static void declare(Family family) {
        family.add(
                        "initcap",
                        call -> Latin1.mapping(
                                call,
                                text -> WORD.matcher(text)
                                        .replaceAll(word -> word.group()
                                                        .substring(0, 1)
                                                        .toUpperCase(Locale.ROOT)
                                                + word.group().substring(1).toLowerCase(Locale.ROOT))))
                .with(Trait.CASE_INSENSITIVE);
        family.add(
                "basename",
                call -> Latin1.mapping(
                        call, text -> text.substring(Math.max(text.lastIndexOf('/'), text.lastIndexOf('\\')) + 1)));
        family.add(
                "regexpQuoteMeta",
                call -> Latin1.mapping(call, text -> text.replaceAll("[\\x00\\\\|()^$.\\[\\]?*+{:-]", "\\\\$0")));
        family.add(
                "encodeXMLComponent",
                call -> Latin1.mapping(
                        call,
                        text -> text.replace("&", "&amp;")
                                .replace("<", "&lt;")
                                .replace(">", "&gt;")
                                .replace("\"", "&quot;")
                                .replace("'", "&apos;")));
        family.add("toValidUTF8", call -> Texts.mapping(call, WordFunctions::repair));
        family.add("splitByNonAlpha", call -> matches(call, Pattern.compile("[^\\s!-/:-@\\[-`{-}]+")));
        family.add("tokens", call -> matches(call, Pattern.compile("[A-Za-z0-9\\x80-\\xFF]+")));
        family.add("ngrams", WordFunctions::ngrams);
        family.add("translate", WordFunctions::translate);
        family.add("appendTrailingCharIfAbsent", call -> {
            Texts.require(call, "ss");
            Bytes last = Texts.constant(call, 1);
            if (last.length() != 1) {
                throw call.refuse("needs one character");
            }
            return Kernels.stringToString(Types.STRING, (text, output) -> {
                output.write(text);
                output.write(text.length() == 0 || Texts.hasAt(text, last, text.length() - 1) ? Bytes.EMPTY : last);
            });
        });
        family.add("countMatches", call -> {
            call.requireCount(2);
            Bound all = call.bind(
                    "extractAll",
                    List.of(
                            call.argument(0),
                            Argument.constant(
                                    Types.STRING, StringColumn.of("(" + Texts.decode(Texts.constant(call, 1)) + ")"))));
            return new Bound(Types.UINT64, arguments -> {
                ArrayColumn found = (ArrayColumn) all.kernel().apply(arguments).flat();
                return new LongColumn(IntStream.range(0, found.size())
                        .mapToLong(row -> found.value(row).stream()
                                .filter(match -> !Bytes.EMPTY.equals(match))
                                .count())
                        .toArray());
            });
        });
    }

    /** One replacement character stands for each run of bytes that are not UTF-8. */
    private static Bytes repair(Bytes text) {
        if (Texts.isUtf8(text)) {
            return text;
        } else if (Texts.indexOf(text, Bytes.of("\uFFFD"), 0) >= 0) {
            throw new UnsupportedException("toValidUTF8 of a text with both broken and replaced characters");
        }
        return Bytes.of(text.toString().replaceAll("\uFFFD+", "\uFFFD"));
    }

    private static Bound matches(Call call, Pattern piece) {
        Texts.require(call, "s");
        return Texts.splitting(
                0,
                (text, pieces) -> piece.matcher(Latin1.text(text))
                        .results()
                        .forEach(found -> pieces.accept(text.slice(found.start(), found.end()))));
    }

    private static Bound ngrams(Call call) {
        Texts.require(call, "si");
        long size = call.constantLong(1);
        if (size <= 0 || size > Byte.MAX_VALUE) {
            throw call.unsupported();
        }
        return Texts.splitting(0, (text, pieces) -> {
            int[] characters = Texts.decode(text).codePoints().toArray();
            for (int start = 0; start + size <= characters.length; start++) {
                pieces.accept(Bytes.of(new String(characters, start, (int) size)));
            }
        });
    }

    /** Characters that have no counterpart are dropped. */
    private static Bound translate(Call call) {
        Texts.require(call, "sss");
        String from = Latin1.text(Texts.constant(call, 1));
        String to = Latin1.text(Texts.constant(call, 2));
        if (to.length() > from.length()
                || from.chars().distinct().count() < from.length()
                || (from + to).chars().anyMatch(value -> value > Byte.MAX_VALUE)) {
            throw call.unsupported();
        }
        return Kernels.stringToString(Types.STRING, (text, output) -> {
            for (int position = 0; position < text.length(); position++) {
                int found = from.indexOf(text.at(position));
                if (found < to.length()) {
                    output.write(found < 0 ? text.at(position) : to.charAt(found));
                }
            }
        });
    }
}
