package io.mvwatch.checks.clickhouse;

import com.clickhouse.data.ClickHouseFormat;
import io.mvwatch.checks.clickhouse.QueryFailure.Kind;
import io.mvwatch.checks.clickhouse.QuerySettingsPolicy.Decision;
import io.mvwatch.checks.clickhouse.Transport.Request;
import java.io.InputStream;
import java.time.Duration;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A read-only, thread-safe connection to one server. Every failure is a {@link QueryFailure}. */
public final class Connection implements AutoCloseable {
    private static final Duration GRACE = Duration.ofSeconds(3);
    private static final Pattern REFUSED_SETTING = Pattern.compile("(?:Cannot modify '|Setting )(\\w+)");

    private final ConnectionSettings settings;
    private final Transport transport;
    private final ServerProfile profile;
    private final Decision decision;
    private final Map<String, String> sent = new TreeMap<>();

    private Connection(ConnectionSettings settings, Transport transport) {
        this.settings = settings;
        this.transport = transport;
        QuerySettingsPolicy policy = new QuerySettingsPolicy(settings);
        profile = readProfile(policy, QuerySettingsPolicy.FIRST_QUERY);
        profile.requireSupported(endpoint());
        decision = policy.decide(profile);
        for (UnpinnedSetting unpinned : decision.unpinned()) {
            if (unpinned.setting().scope() == ResultSetting.Scope.EVERY_QUERY) {
                throw new QueryFailure(Kind.DENIED, "Cannot audit " + endpoint() + ": " + unpinned.explanation() + ".");
            }
        }
        sent.putAll(decision.pinned());
        sent.putAll(decision.limits());
        if (differs(profile)) {
            requirePinned(readProfile(policy, sent));
        }
    }

    /** Connects, and checks that the server is one that can be audited. */
    public static Connection open(ConnectionSettings settings) {
        Transport transport = new Transport(settings);
        try {
            return new Connection(settings, transport);
        } catch (QueryFailure failure) {
            transport.close();
            throw failure;
        }
    }

    public Endpoint endpoint() {
        return settings.endpoint();
    }

    public String user() {
        return settings.effectiveUser();
    }

    public String version() {
        return profile.version();
    }

    /** The server's own time zone, in which queries run whatever the user's profile says. */
    public ZoneId zone() {
        return ZoneId.of(profile.zone());
    }

    /** The settings that undo what the user's profile would change in results. They hold no limit and no {@code readonly}. */
    public Map<String, String> pinnedSettings() {
        return Map.copyOf(decision.pinned());
    }

    /** The settings that change some results, and that this user may not set. One that can change any is refused on opening. */
    public List<UnpinnedSetting> unpinnedSettings() {
        return List.copyOf(decision.unpinned());
    }

    /** How many rows the server said it read for this connection's queries. */
    public long rowsRead() {
        return transport.rowsRead();
    }

    /** The whole result, as {@link Records}. */
    public <T> List<T> rows(String sql, Class<T> type) {
        return Records.of(transport.retrying(() -> transport.json(request(sql))), type, nullMeansZero());
    }

    /** The result in Native format. The caller closes the stream, whose reads throw {@link QueryFailure} too. */
    public InputStream stream(String sql) {
        return transport.retrying(() -> {
            ResultStream result = transport.send(request(sql), ClickHouseFormat.Native);
            if (!result.isEmpty()) {
                return result;
            }
            // Native has no end mark, so a reply that lost its body looks like a result without rows.
            result.close();
            if (transport.json(request("SELECT 1 FROM (" + sql + ") LIMIT 1")).hasRows()) {
                throw Failures.incomplete(endpoint(), "the reply was empty");
            }
            return InputStream.nullInputStream();
        });
    }

    /** Ends running queries too. */
    @Override
    public void close() {
        transport.close();
    }

    private Request request(String sql) {
        return new Request(sql, sent, settings.limits().time().plus(GRACE));
    }

    /** Under these settings ClickHouse gives NULL where it would give a type's default. */
    private boolean nullMeansZero() {
        return decision.unpinned().stream()
                .map(unpinned -> unpinned.setting().name())
                .anyMatch(name -> name.equals("aggregate_functions_null_for_empty") || name.equals("join_use_nulls"));
    }

    private boolean differs(ServerProfile shown) {
        return shown.settings().stream().anyMatch(this::isNotPinned);
    }

    private boolean isNotPinned(QuerySettingsPolicy.Current row) {
        return !row.value().equals(decision.pinned().getOrDefault(row.name(), row.value()));
    }

    /** Some proxies pass on only the URL parameters that they know. */
    private void requirePinned(ServerProfile shown) {
        shown.settings().stream().filter(this::isNotPinned).findFirst().ifPresent(row -> {
            throw new QueryFailure(
                    Kind.DENIED,
                    "Cannot audit " + endpoint() + ": the setting " + row.name()
                            + " does not reach the server. Let the proxy pass it on, or set it to '"
                            + decision.pinned().get(row.name()) + "' in the user's profile.");
        });
    }

    private ServerProfile readProfile(QuerySettingsPolicy policy, Map<String, String> querySettings) {
        Request request = new Request(ServerProfile.query(policy.condition()), querySettings, settings.wakeTimeout());
        try {
            return Records.of(transport.waking(() -> transport.json(request)), ServerProfile.class, false).stream()
                    .findFirst()
                    .orElseThrow(() -> Failures.incomplete(endpoint(), "the user's settings were not listed"));
        } catch (QueryFailure failure) {
            Matcher refused = REFUSED_SETTING.matcher(failure.getMessage());
            if (failure.kind() == Kind.DENIED && refused.find() && querySettings.containsKey(refused.group(1))) {
                throw new QueryFailure(
                        Kind.DENIED,
                        "Cannot audit " + endpoint() + ": the user's profile fixes " + refused.group(1)
                                + ", which can change results without an error: set it to '"
                                + querySettings.get(refused.group(1))
                                + "' for this user, or give the user readonly = 2.");
            }
            // A setting or a function of this query is unknown.
            throw failure.kind() == Kind.INVALID_QUERY || failure.getMessage().endsWith("(code 115)")
                    ? ServerProfile.tooOld("The ClickHouse", endpoint())
                    : failure;
        }
    }
}
