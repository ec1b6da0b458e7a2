package io.mvwatch.web.render;

import static java.util.stream.Collectors.joining;

import io.mvwatch.alerting.difference.DifferingRanges;
import io.mvwatch.alerting.difference.Ranges;
import io.mvwatch.alerting.drift.SqlLayout;
import io.mvwatch.alerting.history.Resolution;
import io.mvwatch.alerting.history.StatusCounts;
import io.mvwatch.checks.finding.Evidence;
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
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Values in words, for templates. Times are in UTC. */
public final class Wording {
    private static final DateTimeFormatter MINUTE =
            DateTimeFormatter.ofPattern("yyyy-MM-dd HH:mm 'UTC'").withZone(ZoneOffset.UTC);
    private static final int LONGEST_LINE = 80;
    private static final int MOST_LISTED = 8;
    private static final Pattern ISO_TIME =
            Pattern.compile("(\\d{4}-\\d\\d-\\d\\d)T(\\d\\d:\\d\\d(?::\\d\\d)?)(?:\\.\\d+)?Z");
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

    public String duration(Duration duration) {
        if (duration.toDays() > 1) {
            return duration.toDays() + " days";
        }
        if (duration.toMinutes() >= 90) {
            return duration.plusMinutes(30).toHours() + " h";
        }
        return duration.toMinutes() > 0 ? duration.toMinutes() + " min" : duration.toSeconds() + " s";
    }

    public String range(@Nullable TimeRange range) {
        return Ranges.describe(range);
    }

    /** The days or hours in which a finding's difference lies. */
    public String ranges(DifferingRanges differing) {
        return some(
                Ranges.joined(differing.ranges()).stream().map(Ranges::describe).toList());
    }

    /** The first few, and how many more there are. */
    public String some(List<String> items) {
        return items.size() <= MOST_LISTED
                ? list(items)
                : list(items.subList(0, MOST_LISTED)) + " and " + number(items.size() - MOST_LISTED) + " more";
    }

    /** Text from the checks, with its times written as everywhere else. Its first word may be a name, so its case stays. */
    public String prose(String text) {
        return ISO_TIME.matcher(text).replaceAll("$1 $2 UTC");
    }

    public String fact(Evidence.Fact fact) {
        return fact.holdsRowValues() ? fact.value() : prose(fact.value());
    }

    public String ending(@Nullable Resolution resolution) {
        return resolution == null || resolution == Resolution.FIXED
                ? "Resolved"
                : resolution == Resolution.UNWATCHED ? "No longer watched" : name(resolution);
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

    /** Only for mvwatch's own words. */
    public String sentence(String text) {
        return Character.toUpperCase(text.charAt(0)) + text.substring(1);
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
        return prose(text.lines().findFirst().orElse(""));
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
