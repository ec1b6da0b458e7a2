package io.mvwatch.alerting.difference;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Comparators;
import io.mvwatch.checks.finding.Difference;
import io.mvwatch.checks.finding.Finding;
import io.mvwatch.checks.finding.SliceReport;
import io.mvwatch.checks.finding.TimeRange;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Time ranges, in which a target without a time key has one that holds everything. */
public final class Ranges {
    public static final TimeRange ALL =
            new TimeRange(Instant.parse("1900-01-01T00:00:00Z"), Instant.parse("2300-01-01T00:00:00Z"));

    private static final DateTimeFormatter TIME =
            DateTimeFormatter.ofPattern("yyyy-MM-dd HH:mm").withZone(ZoneOffset.UTC);

    private Ranges() {}

    public static TimeRange of(SliceReport slice) {
        return requireNonNullElse(slice.range(), ALL);
    }

    public static TimeRange of(Finding finding) {
        Difference difference = finding.evidence().difference();
        return difference == null ? ALL : requireNonNullElse(difference.range(), ALL);
    }

    /** Whole days read as dates, the last one included. */
    public static String describe(@Nullable TimeRange range) {
        if (range == null || range.equals(ALL)) {
            return "all history";
        }
        if (!Stream.of(range.from(), range.to()).allMatch(end -> end.equals(end.truncatedTo(ChronoUnit.DAYS)))) {
            return TIME.format(range.from()) + " until " + TIME.format(range.to()) + " UTC";
        }
        LocalDate first = LocalDate.ofInstant(range.from(), ZoneOffset.UTC);
        LocalDate last = LocalDate.ofInstant(range.to(), ZoneOffset.UTC).minusDays(1);
        return first.equals(last) ? first.toString() : first + " to " + last;
    }

    /** In order, with those that touch joined into one. */
    public static List<TimeRange> joined(List<TimeRange> ranges) {
        List<TimeRange> joined = new ArrayList<>();
        for (TimeRange range :
                ranges.stream().sorted(comparing(TimeRange::from)).toList()) {
            boolean touches =
                    !joined.isEmpty() && !joined.get(joined.size() - 1).to().isBefore(range.from());
            joined.add(touches ? span(joined.remove(joined.size() - 1), range) : range);
        }
        return joined;
    }

    static TimeRange span(TimeRange one, TimeRange other) {
        return new TimeRange(Comparators.min(one.from(), other.from()), Comparators.max(one.to(), other.to()));
    }

    static TimeRange intersection(TimeRange one, TimeRange other) {
        return new TimeRange(Comparators.max(one.from(), other.from()), Comparators.min(one.to(), other.to()));
    }

    static boolean encloses(TimeRange outer, TimeRange inner) {
        return span(outer, inner).equals(outer);
    }

    public static List<SliceReport> slicesOver(TimeRange range, List<SliceReport> slices) {
        return slices.stream().filter(slice -> of(slice).overlaps(range)).toList();
    }
}
