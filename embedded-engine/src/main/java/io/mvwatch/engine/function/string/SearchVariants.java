package io.mvwatch.engine.function.string;

import io.mvwatch.engine.column.ArrayColumn;
import io.mvwatch.engine.column.Bytes;
import io.mvwatch.engine.column.Column;
import io.mvwatch.engine.column.Columns;
import io.mvwatch.engine.column.ConstantColumn;
import io.mvwatch.engine.column.Rows;
import io.mvwatch.engine.error.UnsupportedException;
import io.mvwatch.engine.function.Argument;
import io.mvwatch.engine.function.Bound;
import io.mvwatch.engine.function.Call;
import io.mvwatch.engine.function.Family;
import io.mvwatch.engine.function.Kernels;
import io.mvwatch.engine.type.ArrayType;
import io.mvwatch.engine.type.Types;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** Searches that ignore case or tell which of several needles was found, built on the plain ones. */
public final class SearchVariants {
    private SearchVariants() {}

    public static void declare(Family family) {
        for (String plain : List.of("startsWith", "endsWith", "hasToken", "countSubstrings")) {
            family.add(
                    plain + "CaseInsensitive", call -> inLowerCase(call, plain, text -> Texts.changeCase(text, false)));
        }
        family.add(
                "positionCaseInsensitiveUTF8",
                call -> inLowerCase(call, "positionUTF8", SearchVariants::lowerCharacters));
        family.add("multiSearchFirstIndex", SearchVariants::firstIndex);
        family.add(
                "firstLine",
                call -> Latin1.mapping(call, text -> text.lines().findFirst().orElse("")));
        family.add("editDistance", call -> {
                    Texts.require(call, "ss");
                    return Texts.measuring(
                            Types.UINT64,
                            (arguments, row) -> edits(Texts.bytes(arguments, 0, row), Texts.bytes(arguments, 1, row)));
                })
                .alias("levenshteinDistance");
    }

    private static Bytes lowerCharacters(Bytes text) {
        int[] lower =
                Texts.decode(text).codePoints().map(Character::toLowerCase).toArray();
        Bytes result = Bytes.of(new String(lower, 0, lower.length));
        if (result.length() != text.length()) {
            throw new UnsupportedException("ignoring the case of a letter whose two forms differ in length");
        }
        return result;
    }

    private static Bound inLowerCase(Call call, String function, UnaryOperator<Bytes> lower) {
        Texts.require(call, "ss");
        Bound fold = Kernels.stringToString(Types.STRING, (text, output) -> output.write(lower.apply(text)));
        Column needle = fold.apply(Columns.constant(Types.STRING, Texts.constant(call, 1), 1));
        Bound search = call.bind(function, List.of(call.argument(0), Argument.constant(Types.STRING, needle)));
        return new Bound(
                search.type(),
                arguments ->
                        search.apply(fold.apply(arguments.column(0)), new ConstantColumn(needle, arguments.rows())));
    }

    private static Bound firstIndex(Call call) {
        if (!call.types().equals(List.of(Types.STRING, new ArrayType(Types.STRING)))) {
            throw call.unsupported();
        }
        return Texts.measuring(Types.UINT64, (arguments, row) -> {
            ArrayColumn needles = arguments.arrays(1);
            int[] found = IntStream.range(0, needles.length(row))
                    .filter(index -> Texts.indexOf(
                                    Texts.bytes(arguments, 0, row),
                                    needles.elements().getBytes(needles.start(row) + index),
                                    0)
                            >= 0)
                    .toArray();
            if (found.length > 1 || needles.value(row).contains(Bytes.EMPTY)) {
                throw new UnsupportedException(call.name() + " where several needles or an empty one match");
            }
            return found.length == 0 ? 0 : found[0] + 1;
        });
    }

    private static long edits(Bytes left, Bytes right) {
        if (Math.max(left.length(), right.length()) > Character.MAX_VALUE) {
            throw new UnsupportedException("editDistance of texts over 64 KiB");
        }
        int[] costs = Rows.range(0, right.length() + 1);
        for (int first = 0; first < left.length(); first++) {
            int diagonal = costs[0]++;
            for (int second = 0; second < right.length(); second++) {
                int replaced = diagonal + (left.at(first) == right.at(second) ? 0 : 1);
                diagonal = costs[second + 1];
                costs[second + 1] = Math.min(replaced, 1 + Math.min(diagonal, costs[second]));
            }
        }
        return costs[right.length()];
    }
}
