package io.mvwatch.checks.analysis;

import io.mvwatch.engine.sql.Expression;
import io.mvwatch.engine.sql.Expression.Call;
import io.mvwatch.engine.sql.Expression.Identifier;
import io.mvwatch.engine.sql.Expressions;
import io.mvwatch.engine.sql.Literal;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** What is known of expressions that turn one time column into a coarser one. */
public final class TimeSteps {
    public static final long DAY = 86_400;
    private static final long MONTH = 28 * DAY;

    private static final Pattern KEEPS_ORDER = Pattern.compile(
            "toStartOf\\w+|toDate(32|Time|Time32|Time64)?|DATE|toMonday|toLastDayOf(Month|Week)|timeSlot|toTime[zZ]one"
                    + "|toYYYYMM(DD(hhmmss)?)?|toYear|toRelative\\w+Num|toUnixTimestamp(64\\w+)?"
                    + "|fromUnixTimestamp64\\w+|toU?Int(32|64)|toLowCardinality|toNullable|floor|plus|minus");
    private static final Pattern SCALES = Pattern.compile("intDiv|divide|multiply");
    private static final Pattern TRUNCATES = Pattern.compile("date_?trunc", Pattern.CASE_INSENSITIVE);
    private static final Pattern CAST_TO_TIME = Pattern.compile("(Nullable\\()?(Date.*|U?Int(32|64)\\)?)");

    /** Searched in this order for a word that the function's name, or its unit, contains. */
    private static final List<Map.Entry<String, Long>> STEPS = List.of(
            Map.entry("yyyymmddhh", 1L),
            Map.entry("yyyymmdd", DAY),
            Map.entry("yyyymm", MONTH),
            Map.entry("year", 13 * MONTH),
            Map.entry("quarter", 3 * MONTH),
            Map.entry("month", MONTH),
            Map.entry("week", 7 * DAY),
            Map.entry("monday", 7 * DAY),
            Map.entry("day", DAY),
            Map.entry("datetime", 1L),
            Map.entry("date", DAY),
            Map.entry("hour", 3_600L),
            Map.entry("timeslot", 1_800L),
            Map.entry("fifteenminutes", 900L),
            Map.entry("tenminutes", 600L),
            Map.entry("fiveminute", 300L),
            Map.entry("minute", 60L));

    private TimeSteps() {}

    /** The one column that the expression reads, if a later value of it never gives an earlier result. */
    public static Optional<String> orderedBy(Expression expression) {
        if (expression instanceof Identifier identifier) {
            return Optional.of(identifier.name());
        }
        if (!(expression instanceof Call call)) {
            return Optional.empty();
        }
        List<Expression> arguments = call.arguments();
        int subject = TRUNCATES.matcher(call.name()).matches() ? 1 : 0;
        boolean othersConstant = IntStream.range(0, arguments.size())
                .allMatch(index -> index == subject
                        || Expressions.freeNames(arguments.get(index)).isEmpty());
        return arguments.size() > subject && othersConstant && (subject == 1 || keepsOrder(call))
                ? orderedBy(arguments.get(subject))
                : Optional.empty();
    }

    /** About how many seconds lie between two different results; 1 where that is not known. */
    public static long step(Expression expression) {
        return Expressions.find(expression, Call.class).stream()
                .mapToLong(TimeSteps::ownStep)
                .max()
                .orElse(1);
    }

    /** Whether the expression turns something into a date or time, or cuts one short. */
    public static boolean handlesTime(Expression expression) {
        return step(expression) > 1
                || Expressions.find(expression, Call.class).stream()
                        .anyMatch(call ->
                                call.name().contains("DateTime") || call.name().contains("UnixTimestamp"));
    }

    private static boolean keepsOrder(Call call) {
        List<Expression> arguments = call.arguments();
        if (call.name().equalsIgnoreCase("CAST")) {
            return arguments.get(arguments.size() - 1) instanceof Literal.Text type
                    && CAST_TO_TIME.matcher(type.value()).matches();
        }
        if (SCALES.matcher(call.name()).matches()) {
            return !(arguments.get(arguments.size() - 1) instanceof Literal.Whole factor)
                    || factor.value().signum() > 0;
        }
        return KEEPS_ORDER.matcher(call.name()).matches()
                || (call.name().equals("fromUnixTimestamp") && arguments.size() == 1);
    }

    private static long ownStep(Call call) {
        List<Expression> arguments = call.arguments();
        if (call.name().equals("toStartOfInterval")
                && arguments.size() > 1
                && arguments.get(1) instanceof Call interval) {
            long count = !interval.arguments().isEmpty() && interval.arguments().get(0) instanceof Literal.Whole whole
                    ? whole.value().longValue()
                    : 1;
            return Math.max(1, count * unit(interval.name()));
        }
        if (TRUNCATES.matcher(call.name()).matches()) {
            return !arguments.isEmpty() && arguments.get(0) instanceof Literal.Text unit ? unit(unit.value()) : 1;
        }
        return KEEPS_ORDER.matcher(call.name()).matches() ? unit(call.name()) : 1;
    }

    private static long unit(String name) {
        String lower = name.toLowerCase(Locale.ROOT);
        return STEPS.stream()
                .filter(step -> lower.contains(step.getKey()))
                .mapToLong(Map.Entry::getValue)
                .findFirst()
                .orElse(1);
    }
}
