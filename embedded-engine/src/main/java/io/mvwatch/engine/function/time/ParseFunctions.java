package io.mvwatch.engine.function.time;

import com.google.common.collect.Lists;
import io.mvwatch.engine.calendar.Days;
import io.mvwatch.engine.calendar.Zone;
import io.mvwatch.engine.error.UnsupportedException;
import io.mvwatch.engine.function.Bound;
import io.mvwatch.engine.function.Call;
import io.mvwatch.engine.function.Family;
import io.mvwatch.engine.function.Kernels;
import io.mvwatch.engine.function.array.Shapes;
import io.mvwatch.engine.function.conversion.ZoneArgument;
import io.mvwatch.engine.function.string.Texts;
import io.mvwatch.engine.type.DataType;
import io.mvwatch.engine.type.DateTimeType;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.HashSet;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** parseDateTime, for formats of numbers in MySQL's notation. */
public final class ParseFunctions {
    private static final String SPECIFIERS = "YmdHis";
    private static final String DEFAULT_FORMAT = "%Y-%m-%d %H:%i:%s";
    private static final int LAST_YEAR = 2105;

    private ParseFunctions() {}

    public static void declare(Family family) {
        family.add("parseDateTime", ParseFunctions::bind).alias("TO_UNIXTIME");
        family.add("parseDateTimeOrZero", ParseFunctions::bind);
        family.add("parseDateTimeOrNull", ParseFunctions::bind).alias("str_to_date");
    }

    private static Bound bind(Call call) {
        Texts.require(call, "s|ss");
        if (call.name().equals("parseDateTime")) {
            Shapes.requireNoNullable(call);
        }
        Pattern pattern = compile(call.count() == 1 ? DEFAULT_FORMAT : Texts.decode(Texts.constant(call, 1)));
        DataType type = new DateTimeType(Objects.requireNonNullElse(
                ZoneArgument.name(call, 2, 0),
                call.environment().zone().normalized().equals(ZoneOffset.UTC)
                        ? "UTC"
                        : call.environment().zone().getId()));
        Zone zone = ZoneArgument.zone(call, 2, 0);
        return Kernels.perRow(call.name().endsWith("OrNull") ? type.nullable() : type, (arguments, row, output) -> {
            String text = arguments.encoded(0).getString(row);
            LocalDateTime local = parse(pattern.matcher(text));
            if (local == null && call.name().equals("parseDateTime")) {
                throw call.refuse("cannot read '" + text + "'");
            }
            output.appendValue(
                    local == null
                            ? null
                            : (Object) Days.requireDateTime(zone.toInstant(local.toEpochSecond(ZoneOffset.UTC))));
        });
    }

    /** The pattern has one named group for each specifier; a part of the clock that the format lacks matches nothing. */
    private static Pattern compile(String given) {
        String format =
                given.replace("%F", "%Y-%m-%d").replace("%T", "%H:%i:%s").replace("%S", "%s");
        StringBuilder pattern = new StringBuilder();
        Set<Character> missing = new HashSet<>(Lists.charactersOf(SPECIFIERS));
        for (int index = 0; index < format.length(); index++) {
            if (format.charAt(index) != '%') {
                pattern.append(Pattern.quote(format.substring(index, index + 1)));
            } else if (++index < format.length() && missing.remove(format.charAt(index))) {
                pattern.append("(?<%s>\\d{%d})".formatted(format.charAt(index), format.charAt(index) == 'Y' ? 4 : 2));
            } else {
                throw new UnsupportedException("the format '" + given + "' in parseDateTime");
            }
        }
        if (!Set.of('H', 'i', 's').containsAll(missing)) {
            throw new UnsupportedException("a format without a whole date in parseDateTime");
        }
        missing.forEach(specifier -> pattern.append("(?<").append(specifier).append(">)"));
        return Pattern.compile(pattern.toString());
    }

    private static @Nullable LocalDateTime parse(Matcher text) {
        if (!text.matches()) {
            return null;
        }
        int[] parts = SPECIFIERS
                .chars()
                .map(specifier -> Integer.parseInt("0" + text.group(Character.toString(specifier))))
                .toArray();
        Days.requireWithin(parts[0], LocalDate.EPOCH.getYear(), LAST_YEAR);
        try {
            return LocalDateTime.of(parts[0], parts[1], parts[2], parts[3], parts[4], parts[5]);
        } catch (DateTimeException noSuchTime) {
            return null;
        }
    }
}
