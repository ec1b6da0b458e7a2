package io.mvwatch.checks.clickhouse;

import io.mvwatch.engine.sql.Quoting;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;

/** Reads a system table of every server in the cluster. Each server's own tells only of what ran there. */
public final class AllReplicas {
    /** The grant that {@code clusterAllReplicas} needs. Servers from 25.7 on read it as {@code READ, WRITE ON REMOTE}. */
    public static final String GRANT = "REMOTE ON *.*";

    private static final String LARGEST_CLUSTER = """
            SELECT cluster FROM system.clusters GROUP BY cluster HAVING max(is_local) AND count() > 1
            ORDER BY count() DESC, cluster LIMIT 1""";

    private record Cluster(String cluster) {}

    private AllReplicas() {}

    /**
     * Runs a query that reads {@code FROM system.<table>} on the largest cluster that the server belongs to.
     *
     * @return empty if it belongs to none
     * @throws QueryFailure if a grant is missing, or a server does not answer
     */
    public static <T> Optional<List<T>> rows(Connection connection, String table, String sql, Class<T> type) {
        return connection.rows(LARGEST_CLUSTER, Cluster.class).stream()
                .findFirst()
                .map(found -> "FROM clusterAllReplicas(" + Quoting.string(found.cluster()) + ", system." + table + ")")
                .map(from -> connection.rows(
                        sql.replaceFirst("FROM system\\." + table + "\\b", Matcher.quoteReplacement(from)), type));
    }
}
