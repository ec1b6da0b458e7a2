package io.mvwatch.migrations.rows;

import io.mvwatch.engine.sql.Expression;
import io.mvwatch.engine.sql.Expression.Call;
import io.mvwatch.engine.sql.Expressions;
import io.mvwatch.engine.sql.Literal;
import io.mvwatch.engine.sql.Queries;
import io.mvwatch.engine.sql.Query;
import io.mvwatch.engine.sql.Statement;
import io.mvwatch.migrations.files.Step;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads the times at which migrations hand over from a backfill to a view. */
public final class Cutoffs {
    private static final Pattern TIME = Pattern.compile("(\\d{4}-\\d\\d-\\d\\d)(?:[ T](\\d\\d:\\d\\d:\\d\\d))?");
    private static final Pattern READS_CLOCK = Pattern.compile("(?i)now(64)?|today|yesterday");

    private Cutoffs() {}

    /** The latest time at which a backfill ends or a new view begins. Migrations are taken to run then. */
    public static Optional<Instant> latest(List<Step> steps, ZoneId zone) {
        return steps.stream()
                .flatMap(step -> Stream.concat(
                        step.backfill().stream().flatMap(query -> bounds(query, "less", zone)),
                        step.as(Statement.CreateMaterializedView.class).stream()
                                .flatMap(view -> bounds(view.query(), "greater", zone))))
                .filter(time -> time.isAfter(Instant.parse("2000-01-01T00:00:00Z"))
                        && time.isBefore(Instant.parse("2100-01-01T00:00:00Z")))
                .max(Comparator.naturalOrder());
    }

    /** Whether a query takes only the rows of some times. */
    public static boolean limitsTime(Query query) {
        return conditions(query).anyMatch(Cutoffs::namesTime);
    }

    /** The query without its lower bounds on a time: what it gives with a backfill of all that came before. */
    public static Query withoutCutoff(Query query) {
        return Queries.rewrite(
                query,
                node -> node instanceof Call call
                                && call.name().startsWith("greater")
                                && call.arguments().size() == 2
                                && texts(call.arguments().get(1))
                                        .anyMatch(text -> TIME.matcher(text).lookingAt())
                        ? Literal.of(1)
                        : node);
    }

    private static Stream<Instant> bounds(Query query, String relation, ZoneId zone) {
        return conditions(query)
                .flatMap(Expressions::walk)
                .flatMap(node -> node instanceof Call call
                                && call.name().startsWith(relation)
                                && call.arguments().size() == 2
                        ? texts(call.arguments().get(1))
                                .flatMap(text -> time(text, call.name().equals("lessOrEquals"), zone).stream())
                        : Stream.empty());
    }

    /** A bound that includes a day ends with that day. */
    private static Optional<Instant> time(String text, boolean included, ZoneId zone) {
        Matcher parts = TIME.matcher(text);
        try {
            return !parts.lookingAt()
                    ? Optional.empty()
                    : Optional.of((parts.group(2) == null
                                    ? LocalDate.parse(parts.group(1))
                                            .plusDays(included ? 1 : 0)
                                            .atStartOfDay()
                                    : LocalDateTime.parse(parts.group(1) + "T" + parts.group(2)))
                            .atZone(zone)
                            .toInstant());
        } catch (DateTimeException noSuchDay) {
            return Optional.empty();
        }
    }

    private static boolean namesTime(Expression condition) {
        return texts(condition).anyMatch(text -> TIME.matcher(text).lookingAt())
                || Expressions.find(condition, Call.class).stream()
                        .anyMatch(call -> READS_CLOCK.matcher(call.name()).matches()
                                || call.name().startsWith("toYYYYMM"));
    }

    private static Stream<Expression> conditions(Query query) {
        return Queries.selects(query).stream()
                .flatMap(select ->
                        Stream.concat(Stream.ofNullable(select.prewhere()), Stream.ofNullable(select.where())));
    }

    private static Stream<String> texts(Expression expression) {
        return Expressions.find(expression, Literal.Text.class).stream().map(Literal.Text::value);
    }
}
