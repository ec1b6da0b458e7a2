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
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A read-only, thread-safe connection to one server, even through a load balancer. Every failure is a {@link QueryFailure}. */
public final class Connection implements AutoCloseable {
    private static final Duration GRACE = Duration.ofSeconds(3);
    private static final Pattern REFUSED_SETTING = Pattern.compile("(?:Cannot modify '|Setting )(\\w+)");

    private final ConnectionSettings settings;
    private final Transport transport;
    private final ServerAffinity affinity;
    private final ServerProfile profile;
    private final Decision decision;
    private final Map<String, String> sent = new TreeMap<>();

    private Connection(ConnectionSettings settings, Transport transport, ServerAffinity affinity) {
        this.affinity = affinity;
        this.settings = settings;
        this.transport = transport;
        QuerySettingsPolicy policy = new QuerySettingsPolicy(settings);
        profile = readProfile(policy, QuerySettingsPolicy.FIRST_QUERY);
        profile.requireSupported(endpoint());
        affinity.keepTo(profile.identity());
        if (profile.hasSharedEngines()) {
            // Such a service adds servers at any time.
            affinity.expect(2);
        }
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

    /** Connects to the server that answers first, and checks that it is one that can be audited. */
    public static Connection open(ConnectionSettings settings) {
        return open(settings, new ServerAffinity(settings.endpoint()));
    }

    /** Connects to one of the {@code servers} that the URL leads to. */
    public static Connection open(ConnectionSettings settings, ServerIdentity server, int servers) {
        ServerAffinity affinity = new ServerAffinity(settings.endpoint());
        affinity.keepTo(server);
        affinity.expect(Math.max(2, servers));
        return open(settings, affinity);
    }

    private static Connection open(ConnectionSettings settings, ServerAffinity affinity) {
        Transport transport = new Transport(settings);
        try {
            return new Connection(settings, transport, affinity);
        } catch (QueryFailure failure) {
            transport.close();
            throw failure;
        }
    }

    public Endpoint endpoint() {
        return settings.endpoint();
    }

    public ServerIdentity server() {
        return profile.identity();
    }

    /** Whether the server keeps its tables in storage that its replicas share, as on ClickHouse Cloud. */
    public boolean sharesStorage() {
        return profile.hasSharedEngines();
    }

    /** Whether a query has reached another server, and had to be sent again. */
    public boolean hasMetOthers() {
        return affinity.hasMetOthers();
    }

    /** Whether what is sent to the URL by other means may reach a server that holds other rows. */
    public boolean isOneOfSeveral() {
        return affinity.isBalanced() && !sharesStorage();
    }

    /** Tells how many servers the URL has been found to lead to. */
    public void expectServers(int count) {
        affinity.expect(count);
    }

    /** The caller closes it. It outlives this connection. */
    public ServerProbe probe() {
        return new ServerProbe(settings, Map.copyOf(sent));
    }

    public String user() {
        return settings.effectiveUser();
    }

    public String version() {
        return profile.version();
    }

    /** Whether an insert into a table that merges rows writes its part at level 1, having merged the block already. */
    public boolean insertsAtLevelOne() {
        return profile.isAtLeast(25, 1);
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

    /** The {@code max_block_size} nearest to the wanted one that a query of this user may set, if it may set any. */
    public Optional<Long> blockRows(long wanted) {
        return QuerySettingsPolicy.blockRows(profile, wanted);
    }

    /** How many rows the server said it read for this connection's queries. */
    public long rowsRead() {
        return transport.rowsRead();
    }

    /** The whole result, as {@link Records}. */
    public <T> List<T> rows(String sql, Class<T> type) {
        return Records.of(transport.retrying(() -> json(request(sql))), type, nullMeansZero());
    }

    /** The result in Native format. The caller closes the stream, whose reads throw {@link QueryFailure} too. */
    public InputStream stream(String sql) {
        return stream(sql, request(sql));
    }

    /** The same for large rows, of which a block of the usual size can take gigabytes. */
    public InputStream streamInSmallBlocks(String sql) {
        Map<String, String> all = new TreeMap<>(sent);
        all.putAll(QuerySettingsPolicy.smallBlocks(profile));
        return stream(sql, new Request(sql, all, request(sql).timeout()));
    }

    private InputStream stream(String sql, Request request) {
        return transport.retrying(() -> {
            ResultStream result = affinity.reach(request, routed -> transport.send(routed, ClickHouseFormat.Native));
            if (!result.isEmpty()) {
                return result;
            }
            // Native has no end mark, so a reply that lost its body looks like a result without rows.
            result.close();
            if (json(request("SELECT 1 FROM (" + sql + ") LIMIT 1")).hasRows()) {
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

    private Records.Result json(Request request) {
        return affinity.reach(request, transport::json);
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
            return Records.of(transport.waking(() -> json(request)), ServerProfile.class, false).stream()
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
