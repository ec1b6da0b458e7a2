package io.mvwatch.web.render;

import static java.util.stream.Collectors.joining;

import io.mvwatch.alerting.drift.SqlLayout;
import io.mvwatch.alerting.history.StatusCounts;
import io.mvwatch.checks.finding.Figures;
import io.mvwatch.checks.finding.FindingCode;
import io.mvwatch.checks.finding.Labelled;
import io.mvwatch.checks.finding.Severity;
import io.mvwatch.checks.finding.Status;
import io.mvwatch.checks.finding.TextTable;
import io.mvwatch.checks.finding.TimeRange;
import io.mvwatch.checks.finding.ViewKind;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Values in words, for templates. Times are in UTC. */
public final class Wording {
    private static final DateTimeFormatter MINUTE =
            DateTimeFormatter.ofPattern("yyyy-MM-dd HH:mm 'UTC'").withZone(ZoneOffset.UTC);
    private static final int LONGEST_LINE = 80;
    private static final String NOTHING = TextTable.ABSENT;

    private final Instant now;

    Wording(Instant now) {
        this.now = now;
    }

    public Instant now() {
        return now;
    }

    public String time(@Nullable Instant time) {
        return time == null ? NOTHING : MINUTE.format(time);
    }

    public String ago(@Nullable Instant time) {
        if (time == null) {
            return "never";
        }
        Duration age = Duration.between(time, now);
        if (age.abs().toMinutes() == 0) {
            return age.isNegative() ? "within a minute" : "just now";
        }
        return age.isNegative() ? "in " + duration(age.abs()) : duration(age) + " ago";
    }

    public String between(Instant from, Instant to) {
        return duration(Duration.between(from, to));
    }

    public String duration(Duration duration) {
        if (duration.toDays() > 1) {
            return duration.toDays() + " days";
        }
        if (duration.toMinutes() >= 90) {
            return duration.plusMinutes(30).toHours() + " h";
        }
        return duration.toMinutes() > 0 ? duration.toMinutes() + " min" : duration.toSeconds() + " s";
    }

    /** Whole days read as dates, the last one included. */
    public String range(@Nullable TimeRange range) {
        if (range == null) {
            return "All rows";
        }
        if (!Stream.of(range.from(), range.to()).allMatch(end -> end.equals(end.truncatedTo(ChronoUnit.DAYS)))) {
            return time(range.from()).replace(" UTC", "") + " until " + time(range.to());
        }
        LocalDate first = LocalDate.ofInstant(range.from(), ZoneOffset.UTC);
        LocalDate last = LocalDate.ofInstant(range.to(), ZoneOffset.UTC).minusDays(1);
        return first.equals(last) ? first.toString() : first + " to " + last;
    }

    public String number(@Nullable Number number) {
        return number == null ? NOTHING : String.format(Locale.ROOT, "%,d", number.longValue());
    }

    public String count(long count, String noun) {
        return Figures.count(count, noun);
    }

    public String percent(double share) {
        return Figures.percent(share);
    }

    public String name(Labelled value) {
        return sentence(value.label().replace('-', ' '));
    }

    public String sentence(String text) {
        boolean startsWithWord = text.matches("(?s)[a-z]+( .*)?");
        return startsWithWord ? Character.toUpperCase(text.charAt(0)) + text.substring(1) : text;
    }

    /** The table inside a view has a generated name, which says nothing. */
    public static String table(@Nullable String name) {
        return name == null ? NOTHING : name.replaceFirst("(?s).*\\.\\.inner(_id)?\\..*", "inner table");
    }

    public String list(List<String> names) {
        return names.isEmpty() ? NOTHING : String.join(", ", names);
    }

    public List<String> lines(String text) {
        return text.lines().toList();
    }

    /** Advice may go on with corrected DDL after its first line. */
    public String firstLine(String text) {
        return text.lines().findFirst().orElse("");
    }

    public String furtherLines(String text) {
        return text.lines().skip(1).collect(joining("\n")).stripIndent().strip();
    }

    public String script(List<String> statements) {
        return statements.stream().map(statement -> statement + ";").collect(joining("\n\n"));
    }

    public String layOut(String sql) {
        return sql.lines()
                .map(line -> line.length() > LONGEST_LINE ? SqlLayout.of(line) : line)
                .collect(joining("\n"));
    }

    public List<Highlight> highlight(String sql) {
        return Highlight.of(sql);
    }

    public String lineKind(String diffLine) {
        return diffLine.startsWith("+") ? "added" : diffLine.startsWith("-") ? "removed" : "kept";
    }

    public String headline(StatusCounts counts) {
        if (counts.failing() > 0) {
            return views(counts.failing()) + " failing";
        }
        if (counts.atRisk() > 0) {
            return views(counts.atRisk()) + " at risk";
        }
        if (counts.unverified() > 0) {
            return views(counts.unverified()) + " not verified";
        }
        return counts.total() == 0 ? "No views yet" : "Every view is healthy";
    }

    public List<Status> statuses() {
        return List.of(Status.values());
    }

    public List<Severity> severities() {
        return List.of(Severity.values());
    }

    public List<FindingCode> codes() {
        return List.of(FindingCode.values());
    }

    public List<ViewKind> kinds() {
        return List.of(ViewKind.values());
    }

    private String views(int count) {
        return count(count, "view") + (count == 1 ? " is" : " are");
    }
}
