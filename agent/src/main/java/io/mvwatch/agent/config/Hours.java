package io.mvwatch.agent.config;

import static java.util.stream.Collectors.toSet;

import io.mvwatch.checks.finding.TimeRange;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** When the agent may query a server. Without any window it always may. */
public record Hours(List<Window> windows) {
    private static final List<String> DAYS = List.of("mon", "tue", "wed", "thu", "fri", "sat", "sun");

    /** A window that does not end after it begins ends on the next day. */
    record Window(Set<DayOfWeek> days, LocalTime from, LocalTime to, ZoneId zone) {
        /** From yesterday's, which may still last, to next week's. */
        Stream<TimeRange> around(Instant now) {
            LocalDate today = LocalDate.ofInstant(now, zone);
            return today.minusDays(1)
                    .datesUntil(today.plusDays(DAYS.size() + 1L))
                    .filter(day -> days.contains(day.getDayOfWeek()))
                    .map(day -> new TimeRange(
                            day.atTime(from).atZone(zone).toInstant(),
                            day.plusDays(to.isAfter(from) ? 0 : 1)
                                    .atTime(to)
                                    .atZone(zone)
                                    .toInstant()));
        }
    }

    static Hours read(Value list, String server, List<String> servers) {
        List<Window> windows = new ArrayList<>();
        for (Value entry : list.items()) {
            entry.allowing("server", "days", "from", "to", "time-zone");
            Window window = new Window(
                    days(entry.get("days")),
                    entry.get("from").or(LocalTime.MIDNIGHT, Hours::time),
                    entry.get("to").or(LocalTime.MIDNIGHT, Hours::time),
                    entry.get("time-zone").or(ZoneOffset.UTC, Value::zone));
            if (entry.get("server").or(server, name -> name.oneOf(servers)).equals(server)) {
                windows.add(window);
            }
        }
        return new Hours(windows);
    }

    /** When the next window begins; nothing while one lasts. */
    public Optional<Instant> pausedUntil(Instant now) {
        return windows.stream()
                .flatMap(window -> window.around(now))
                .filter(range -> range.to().isAfter(now))
                .map(TimeRange::from)
                .min(Comparator.naturalOrder())
                .filter(start -> start.isAfter(now));
    }

    private static Set<DayOfWeek> days(Value days) {
        if (days.isPresent() && days.items().isEmpty()) {
            throw days.wrong("is empty");
        }
        Set<DayOfWeek> named = days.items().stream().map(Hours::day).collect(toSet());
        return named.isEmpty() ? Set.of(DayOfWeek.values()) : named;
    }

    private static DayOfWeek day(Value day) {
        String typed = day.text().toUpperCase(Locale.ROOT);
        return Arrays.stream(DayOfWeek.values())
                .filter(each -> typed.length() >= 3 && each.name().startsWith(typed))
                .findFirst()
                .orElseThrow(() -> day.wrong("must be a list of days such as [" + String.join(", ", DAYS) + "]"));
    }

    private static LocalTime time(Value time) {
        if (!time.text().matches("([01]?\\d|2[0-3]):[0-5]\\d|24:00")) {
            throw time.wrong("must be a time of day such as 08:00 or 17:30");
        }
        return LocalTime.parse(time.text(), DateTimeFormatter.ofPattern("H:mm"));
    }
}
