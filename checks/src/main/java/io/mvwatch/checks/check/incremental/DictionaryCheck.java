package io.mvwatch.checks.check.incremental;

import static io.mvwatch.checks.sql.SqlTemplate.expression;
import static io.mvwatch.checks.sql.SqlTemplate.name;
import static io.mvwatch.checks.sql.SqlTemplate.select;

import com.google.common.collect.Streams;
import io.mvwatch.checks.catalog.Lineage;
import io.mvwatch.checks.catalog.MaterializedView;
import io.mvwatch.checks.catalog.TableInfo;
import io.mvwatch.checks.check.Check;
import io.mvwatch.checks.check.CheckResult;
import io.mvwatch.checks.clickhouse.Connection;
import io.mvwatch.checks.clickhouse.QueryFailure;
import io.mvwatch.checks.compare.parts.PartHistory;
import io.mvwatch.checks.finding.Assurance;
import io.mvwatch.checks.finding.Evidence;
import io.mvwatch.checks.finding.Figures;
import io.mvwatch.checks.finding.Finding;
import io.mvwatch.checks.finding.FindingCode;
import io.mvwatch.checks.finding.Severity;
import io.mvwatch.checks.sql.SqlTemplate;
import io.mvwatch.engine.sql.Expression;
import io.mvwatch.engine.sql.Query;
import io.mvwatch.engine.sql.Sql;
import io.mvwatch.engine.sql.TableName;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Warns of a dictionary that is older than the table behind it and differs from it, so that a view looks up old values. */
public record DictionaryCheck(Connection connection, Lineage lineage, long mostRows) implements Check {
    /** ClickHouse looks for dictionaries to reload every few seconds, and a reload takes time. */
    private static final long GRACE_SECONDS = 120;

    private record Loaded(
            String source,
            String type,
            long loadedAt,
            long lifetime,
            List<String> keys,
            List<String> columns,
            List<String> types) {}

    private record Counted(long found) {}

    @Override
    public CheckResult run(MaterializedView view) {
        List<Finding> findings = lineage.lookups(view).stream()
                .flatMap(name -> lineage.schema().table(name).stream())
                .filter(table -> table.engineName().equals("Dictionary"))
                .flatMap(dictionary -> stale(dictionary).stream())
                .toList();
        return new CheckResult(findings, Assurance.NOT_APPLICABLE);
    }

    private Optional<Finding> stale(TableInfo dictionary) {
        try {
            return connection
                    .rows(
                            Sql.print(select(
                                    """
                            SELECT source, type, toUnixTimestamp(last_successful_update_time) AS loaded_at, lifetime_max AS lifetime,
                                `key.names` AS keys, arrayConcat(`key.names`, `attribute.names`) AS columns,
                                        arrayConcat(`key.types`, `attribute.types`) AS types
                            FROM system.dictionaries WHERE database = _1 AND name = _2 AND status = 'LOADED'""",
                                    dictionary.name().database(),
                                    dictionary.name().name())),
                            Loaded.class)
                    .stream()
                    // Other layouts hold only some keys, or several rows for one.
                    .filter(loaded -> loaded.type().matches("Flat|(ComplexKey)?(Sparse)?Hashed(Array)?")
                            && !dictionary.definition().contains(" EXPRESSION "))
                    .filter(loaded -> loaded.lifetime() == 0
                            || loaded.loadedAt() + loaded.lifetime() + GRACE_SECONDS
                                    < lineage.schema().now().getEpochSecond())
                    .flatMap(loaded -> lineage.behind(dictionary.name()).stream()
                            .filter(name -> loaded.source().equals("ClickHouse: " + name))
                            .flatMap(name -> lineage.schema().table(name).stream())
                            .flatMap(table -> compare(dictionary.name(), loaded, table).stream()))
                    .findFirst();
        } catch (QueryFailure failure) {
            // The note on look-ups stands in any case, so what this user cannot read or compare adds nothing to it.
            if (Set.of(QueryFailure.Kind.DENIED, QueryFailure.Kind.INVALID_QUERY, QueryFailure.Kind.BAD_VALUE)
                    .contains(failure.kind())) {
                return Optional.empty();
            }
            throw failure;
        }
    }

    private Optional<Finding> compare(TableName dictionary, Loaded loaded, TableInfo table) {
        PartHistory history = table.kind().hasParts() ? PartHistory.read(connection, table) : null;
        if (history == null
                || history.rows() > mostRows
                || !history.hasPartAfter(Instant.ofEpochSecond(loaded.loadedAt() - 1))) {
            return Optional.empty();
        }

        Expression row = expression(
                "cityHash64(toString(tuple(_1)))",
                Streams.zip(
                                loaded.columns().stream(),
                                loaded.types().stream(),
                                (column, type) -> expression("CAST(_1, _2)", name(column), type))
                        .toList());
        Query differing = select(
                "SELECT _1 FROM _2 GROUP BY _1 HAVING NOT max(_3 IN _4)",
                loaded.keys().stream().map(SqlTemplate::name).toList(),
                table.name(),
                row,
                select("SELECT _1 FROM _2", row, dictionary));
        long keys = connection
                .rows(Sql.print(select("SELECT count() AS found FROM _1", differing)), Counted.class)
                .get(0)
                .found();
        return Optional.of(Finding.of(
                                FindingCode.STALE_JOIN,
                                Severity.WARNING,
                                dictionary.toString(),
                                "The dictionary " + dictionary + " is older than " + table.name()
                                        + " and differs from it in " + Figures.count(keys, "key")
                                        + ", so the view writes old or default values for them.",
                                "Give the dictionary a LIFETIME, or reload it whenever its table changes:\nSYSTEM RELOAD DICTIONARY "
                                        + dictionary.sql())
                        .withCause(
                                loaded.lifetime() == 0
                                        ? "Its LIFETIME is 0, so it never reloads by itself."
                                        : "It has not reloaded within its LIFETIME.")
                        .withEvidence(Evidence.of(
                                Sql.print(differing),
                                Evidence.Fact.of("loaded", Instant.ofEpochSecond(loaded.loadedAt())))))
                .filter(unused -> keys > 0);
    }
}
