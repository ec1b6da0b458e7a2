package io.mvwatch.engine.refresh;

import io.mvwatch.engine.sql.RefreshClause;
import java.time.Duration;
import java.time.Instant;
import java.time.YearMonth;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;

/**
 * The times at which a refreshable view is due. As in ClickHouse they are in UTC: periods of months count
 * from January 1970, and shorter ones from a Monday, 1969-12-29.
 */
public record RefreshSchedule(RefreshClause clause) {
    private static final long FIRST_MONDAY = Duration.ofDays(-3).toSeconds();
    private static final YearMonth FIRST_MONTH = YearMonth.of(1970, 1);
    private static final long MOST_MONTHS = 1_000_000;

    /** The first due time after a refresh: for EVERY the next slot, for AFTER a period from its end. */
    public Instant nextAfter(Instant last) {
        if (clause.kind() == RefreshClause.Kind.AFTER) {
            return add(last, clause.period());
        }
        Instant start = periodStart(last);
        Instant slot = add(start, clause.offset());
        return slot.isAfter(last) ? slot : add(add(start, clause.period()), clause.offset());
    }

    /** The latest slot of EVERY that is not after a time; for AFTER, that time in whole seconds. */
    public Instant slotAt(Instant time) {
        if (clause.kind() == RefreshClause.Kind.AFTER) {
            return time.truncatedTo(ChronoUnit.SECONDS);
        }
        Instant start = periodStart(time);
        Instant slot = add(start, clause.offset());
        return slot.isAfter(time) ? add(periodStart(start.minusSeconds(1)), clause.offset()) : slot;
    }

    /** How far RANDOMIZE FOR may move a refresh from its due time, in either direction. */
    public Duration spread() {
        RefreshClause.Span span = clause.randomize();
        return Duration.ofDays(span.months() / 12 * 365 + span.months() % 12 * 28)
                .plusSeconds(span.seconds())
                .dividedBy(2);
    }

    /** The time by which the refresh after this one must have started, however it is randomized. */
    public Instant latestStartAfter(Instant last) {
        return nextAfter(last).plus(spread());
    }

    private Instant periodStart(Instant time) {
        RefreshClause.Span period = clause.period();
        if (period.months() > 0) {
            return startOfMonth(monthOf(time) / period.months() * period.months());
        }
        return Instant.ofEpochSecond(
                time.getEpochSecond() - Math.floorMod(time.getEpochSecond() - FIRST_MONDAY, period.seconds()));
    }

    /** A month keeps the distance from the month's start, so January 31 runs over into March. */
    private static Instant add(Instant time, RefreshClause.Span span) {
        long month = monthOf(time);
        long sinceMonthStart = time.getEpochSecond() - startOfMonth(month).getEpochSecond();
        return startOfMonth(month + span.months()).plusSeconds(sinceMonthStart + span.seconds());
    }

    private static long monthOf(Instant time) {
        return FIRST_MONTH.until(YearMonth.from(time.atOffset(ZoneOffset.UTC)), ChronoUnit.MONTHS);
    }

    private static Instant startOfMonth(long month) {
        return FIRST_MONTH
                .plusMonths(Math.min(month, MOST_MONTHS))
                .atDay(1)
                .atStartOfDay()
                .toInstant(ZoneOffset.UTC);
    }
}
