package io.mvwatch.checks.clickhouse;

import io.mvwatch.checks.clickhouse.QueryFailure.Kind;
import io.mvwatch.checks.clickhouse.QuerySettingsPolicy.Current;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A server's version and time zone, and the user's settings there. It is one row, so that no limit on rows can cut it.
 *
 * @param rows the fields of each {@link Current}
 */
record ServerProfile(
        String host,
        String uuid,
        String displayName,
        String version,
        String zone,
        boolean hasSharedEngines,
        List<List<String>> rows) {
    private static final int OLDEST_YEAR = 24;
    private static final int OLDEST_MONTH = 8;

    static String query(String settingsCondition) {
        return """
                SELECT %s, version() AS version, serverTimezone() AS zone,
                  'SharedMergeTree' IN (SELECT name FROM system.table_engines) AS has_shared_engines,
                  groupArray([name, value, `default`, toString(readonly), ifNull(min, ''), ifNull(max, '')]) AS rows
                FROM system.settings WHERE %s""".formatted(ServerIdentity.COLUMNS, settingsCondition);
    }

    ServerIdentity identity() {
        return new ServerIdentity(host, uuid, displayName);
    }

    List<Current> settings() {
        return rows.stream()
                .map(row -> new Current(
                        row.get(0), row.get(1), row.get(2), !row.get(3).equals("0"), row.get(4), row.get(5)))
                .toList();
    }

    boolean isAtLeast(int year, int month) {
        Matcher parts = Pattern.compile("(\\d+)\\.(\\d+)").matcher(version);
        return parts.lookingAt()
                && Integer.parseInt(parts.group(1)) * 100 + Integer.parseInt(parts.group(2)) >= year * 100 + month;
    }

    void requireSupported(Endpoint endpoint) {
        if (!isAtLeast(OLDEST_YEAR, OLDEST_MONTH)) {
            throw tooOld("ClickHouse " + version, endpoint);
        }
    }

    static QueryFailure tooOld(String server, Endpoint endpoint) {
        return new QueryFailure(
                Kind.OTHER,
                server + " at " + endpoint + " is too old to audit: upgrade it to " + OLDEST_YEAR + "." + OLDEST_MONTH
                        + " or later.");
    }
}
