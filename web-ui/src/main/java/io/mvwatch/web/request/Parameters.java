package io.mvwatch.web.request;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import io.mvwatch.alerting.difference.Ranges;
import io.mvwatch.alerting.history.ViewId;
import io.mvwatch.alerting.snapshot.Snapshot;
import io.mvwatch.alerting.snapshot.WatchedView;
import io.mvwatch.checks.finding.Labelled;
import io.mvwatch.checks.finding.TimeRange;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.json.DecodeException;
import io.vertx.core.json.JsonObject;
import io.vertx.ext.web.RoutingContext;
import java.net.URLEncoder;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.DateTimeParseException;
import java.time.temporal.ChronoField;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The named values of a request: from its path, its query and the JSON object in its body. Empty counts as absent. */
public final class Parameters {
    private static final int MOST_PER_PAGE = 5000;
    private static final int MOST_WORDS = 50;
    private static final DateTimeFormatter DAY = new DateTimeFormatterBuilder()
            .appendValue(ChronoField.YEAR, 4)
            .appendPattern("-MM-dd")
            .toFormatter(Locale.ROOT);

    private final Map<String, String> values;

    private Parameters(Map<String, String> values) {
        this.values = values;
    }

    public static Parameters of(RoutingContext context) {
        Map<String, String> values = new TreeMap<>();
        context.queryParams().forEach(parameter -> values.put(parameter.getKey(), parameter.getValue()));
        if (context.request().method().equals(HttpMethod.POST)
                && !context.body().isEmpty()) {
            try {
                new JsonObject(context.body().buffer())
                        .forEach(field -> values.put(field.getKey(), Objects.toString(field.getValue(), "")));
            } catch (DecodeException e) {
                throw RequestException.bad("The body must be a JSON object.");
            }
        }
        values.putAll(context.pathParams());
        values.values().removeIf(String::isEmpty);
        return new Parameters(values);
    }

    public @Nullable String text(String name) {
        return values.get(name);
    }

    public String required(String name) {
        String value = values.get(name);
        if (value == null || value.isBlank()) {
            throw RequestException.bad("The parameter " + name + " is required.");
        }
        return value;
    }

    public int number(String name, int least, int most) {
        String text = required(name);
        if (!text.matches("\\d{1,10}") || Long.parseLong(text) < least || Long.parseLong(text) > most) {
            throw RequestException.bad(
                    "The parameter %s must be a whole number from %d to %d.".formatted(name, least, most));
        }
        return Integer.parseInt(text);
    }

    public int id() {
        return number("id", 1, Integer.MAX_VALUE);
    }

    public int offset() {
        return values.containsKey("offset") ? number("offset", 0, 1_000_000_000) : 0;
    }

    public int limit(int usual) {
        return values.containsKey("limit") ? number("limit", 1, MOST_PER_PAGE) : usual;
    }

    public <E extends Enum<E> & Labelled> @Nullable E choice(String name, Class<E> type) {
        String label = values.get(name);
        if (label == null) {
            return null;
        }
        return Labelled.parse(type, label)
                .orElseThrow(() -> RequestException.bad("The parameter %s must be one of %s."
                        .formatted(
                                name,
                                Arrays.stream(type.getEnumConstants())
                                        .map(E::label)
                                        .collect(joining(", ")))));
    }

    public @Nullable Instant time(String name) {
        try {
            return values.containsKey(name) ? Instant.parse(values.get(name)) : null;
        } catch (DateTimeParseException e) {
            throw RequestException.bad("The parameter " + name + " must be a time such as 2026-01-31T00:00:00Z.");
        }
    }

    /** The time from the start of the day {@code from} to the end of the day {@code to}, in UTC. Either may be absent. */
    public TimeRange days() {
        try {
            return new TimeRange(
                    day("from")
                            .map(LocalDate::atStartOfDay)
                            .map(start -> start.toInstant(ZoneOffset.UTC))
                            .orElse(Ranges.ALL.from()),
                    day("to")
                            .map(last -> last.plusDays(1).atStartOfDay().toInstant(ZoneOffset.UTC))
                            .orElse(Ranges.ALL.to()));
        } catch (DateTimeParseException e) {
            throw RequestException.bad("The parameters from and to must be days such as 2026-01-31.");
        }
    }

    /** The words of the search {@code q}, in lower case. */
    public List<String> words() {
        return Pattern.compile("(?U)\\S+")
                .matcher(requireNonNullElse(text("q"), "").toLowerCase(Locale.ROOT))
                .results()
                .map(MatchResult::group)
                .limit(MOST_WORDS)
                .toList();
    }

    /** The view named by {@code database}, {@code name} and, where the agent has several, {@code server}. */
    public WatchedView view(Snapshot snapshot) {
        ViewId id = viewId(snapshot);
        return snapshot.view(id)
                .orElseThrow(() -> RequestException.notFound("There is no view " + id.qualifiedName() + " on "
                        + id.server() + ". It may have been dropped, renamed or excluded."));
    }

    public ViewId viewId(Snapshot snapshot) {
        String server = snapshot.servers().size() == 1 && text("server") == null
                ? snapshot.servers().get(0).name()
                : required("server");
        return new ViewId(server, required("database"), required("name"));
    }

    /** A link to the first page of the same list with one value changed, or removed if it is null. */
    public String link(String name, @Nullable Object value) {
        Map<String, String> changed = new TreeMap<>(values);
        changed.remove("offset");
        changed.compute(name, (key, old) -> value == null ? null : value.toString());
        return changed.entrySet().stream()
                .map(parameter -> URLEncoder.encode(parameter.getKey(), UTF_8) + "="
                        + URLEncoder.encode(parameter.getValue(), UTF_8))
                .collect(joining("&", "?", ""));
    }

    private Optional<LocalDate> day(String name) {
        return Optional.ofNullable(values.get(name)).map(text -> LocalDate.parse(text, DAY));
    }
}
