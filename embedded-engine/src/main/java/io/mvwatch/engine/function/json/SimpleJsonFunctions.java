package io.mvwatch.engine.function.json;

import io.mvwatch.engine.column.Bytes;
import io.mvwatch.engine.error.UnsupportedException;
import io.mvwatch.engine.function.Family;
import io.mvwatch.engine.function.Kernels;
import io.mvwatch.engine.function.string.Latin1;
import io.mvwatch.engine.function.string.Texts;
import io.mvwatch.engine.text.Json;
import io.mvwatch.engine.text.JsonText;
import io.mvwatch.engine.type.DataType;
import io.mvwatch.engine.type.IntegerType;
import io.mvwatch.engine.type.Types;
import java.math.BigInteger;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Objects;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The functions that look for the first {@code "name":} at any depth of a text, without parsing it. */
public final class SimpleJsonFunctions {
    private static final Pattern DIGITS = Pattern.compile("(?s)\"?([-+]?\\d*)(.*)");
    private static final Pattern FLOAT =
            Pattern.compile("(?s)\"?(-?\\d{1,15}(?:\\.\\d{1,15})?)(?![\\d.eE]).*|\"?[^-+.\\diInN\"].*|\"?");
    private static final Pattern STRING = Pattern.compile("(?s)\"(?:[^\"\\\\]|\\\\.)*+\"");

    private SimpleJsonFunctions() {}

    public static void declare(Family family) {
        add(family, "Has", Types.UINT8, rest -> 1L);
        add(family, "ExtractBool", Types.UINT8, rest -> rest.startsWith("true") ? 1L : 0L);
        add(family, "ExtractInt", Types.INT64, rest -> integer(rest, true));
        add(family, "ExtractUInt", Types.UINT64, rest -> integer(rest, false));
        add(family, "ExtractFloat", Types.FLOAT64, SimpleJsonFunctions::real);
        add(family, "ExtractString", Types.STRING, rest -> {
            Matcher string = STRING.matcher(rest);
            if (!string.lookingAt()) {
                return Bytes.EMPTY;
            } else if (JsonText.parse(Latin1.bytes(string.group())) instanceof Json.Text text) {
                return Bytes.of(text.value());
            }
            throw new UnsupportedException("a string that is not valid JSON in simpleJSONExtractString");
        });
        add(family, "ExtractRaw", Types.STRING, rest -> Latin1.bytes(raw(rest)));
    }

    private static void add(Family family, String suffix, DataType result, Function<String, Object> fromRest) {
        family.add("simpleJSON" + suffix, call -> {
                    Texts.require(call, "ss");
                    Bytes needle = Bytes.of("\"" + Texts.decode(Texts.constant(call, 1)) + "\":");
                    return Kernels.perRow(result, (arguments, row, output) -> {
                        Bytes text = Texts.bytes(arguments, 0, row);
                        int found = Texts.indexOf(text, needle, 0);
                        output.appendValue(
                                found < 0
                                        ? null
                                        : fromRest.apply(
                                                Latin1.text(text.slice(found + needle.length(), text.length()))));
                    });
                })
                .alias("visitParam" + suffix);
    }

    private static long integer(String rest, boolean signed) {
        String digits = DIGITS.matcher(rest).replaceFirst("$1");
        BigInteger value = digits.matches("[-+]?") ? BigInteger.ZERO : new BigInteger(digits);
        return IntegerType.of(Long.SIZE, signed).wrap(value).equals(value) ? value.longValue() : 0;
    }

    private static double real(String rest) {
        Matcher number = FLOAT.matcher(rest);
        if (!number.matches() && !rest.startsWith("null") && !rest.startsWith("\"\"")) {
            throw new UnsupportedException("this form of a number in simpleJSONExtractFloat");
        }
        return number.matches() && number.group(1) != null ? Double.parseDouble(number.group(1)) : 0;
    }

    /** Up to the comma or brace that ends the value. */
    private static String raw(String rest) {
        Deque<Character> closers = new ArrayDeque<>();
        for (int index = 0; index < rest.length(); index++) {
            char next = rest.charAt(index);
            if (Objects.equals(closers.peek(), next)) {
                closers.pop();
            } else if (Objects.equals(closers.peek(), '"')) {
                index += next == '\\' && rest.startsWith("\"", index + 1) ? 1 : 0;
            } else if ("[{\"".indexOf(next) >= 0) {
                closers.push("]}\"".charAt("[{\"".indexOf(next)));
            } else if (closers.isEmpty() && (next == ',' || next == '}')) {
                return rest.substring(0, index);
            }
        }
        return "";
    }
}
