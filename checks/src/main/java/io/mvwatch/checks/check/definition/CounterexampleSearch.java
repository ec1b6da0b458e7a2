package io.mvwatch.checks.check.definition;

import com.google.common.cache.CacheBuilder;
import io.mvwatch.checks.catalog.ColumnInfo;
import io.mvwatch.checks.catalog.TableInfo;
import io.mvwatch.checks.catalog.ViewQueries;
import io.mvwatch.checks.check.DefinitionIssue;
import io.mvwatch.checks.finding.Counterexample;
import io.mvwatch.checks.finding.Evidence;
import io.mvwatch.checks.finding.Finding;
import io.mvwatch.checks.finding.FindingCode;
import io.mvwatch.checks.finding.Severity;
import io.mvwatch.checks.finding.TextTable;
import io.mvwatch.engine.Engine;
import io.mvwatch.engine.column.Block;
import io.mvwatch.engine.error.EngineException;
import io.mvwatch.engine.sql.EngineClause;
import io.mvwatch.engine.sql.Expression;
import io.mvwatch.engine.sql.Expressions;
import io.mvwatch.engine.sql.Literal;
import io.mvwatch.engine.sql.Queries;
import io.mvwatch.engine.sql.Quoting;
import io.mvwatch.engine.sql.Setting;
import io.mvwatch.engine.sql.Sql;
import io.mvwatch.engine.sql.TableName;
import io.mvwatch.engine.type.AggregateFunctionType;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Searches, on the reference engine, for a few rows that leave another target as two inserts than as one. */
final class CounterexampleSearch {
    private static final int ATTEMPTS = 40;
    private static final long MEMORY = 16 << 20;
    private static final Clock CLOCK = Clock.fixed(Instant.parse("2026-01-01T00:01:00Z"), ZoneOffset.UTC);
    /** An agent checks the same definitions in every round. */
    private static final Map<List<String>, Optional<Counterexample>> KNOWN = CacheBuilder.newBuilder()
            .maximumSize(5_000)
            .<List<String>, Optional<Counterexample>>build()
            .asMap();

    private final TableName source;
    private final GeneratedRows rows;
    private final List<String> shown;
    private final String definitions;
    private final String reading;

    private CounterexampleSearch(ViewContext context, TableInfo source, Set<String> suspect) {
        this.source = source.name();
        Set<String> named = Queries.selects(context.query()).stream()
                .flatMap(select -> Queries.expressions(select).stream())
                .flatMap(expression -> Expressions.find(expression, Expression.Identifier.class).stream())
                .flatMap(name -> Stream.concat(name.parts().stream(), Stream.of(name.name())))
                .collect(Collectors.toSet());
        List<ColumnInfo> read = source.columns().stream()
                .filter(column -> named.contains(column.name()) || (context.selectsAsterisk() && column.inAsterisk()))
                .toList();
        rows = new GeneratedRows(context, read);
        TableInfo target = context.target();
        List<ColumnInfo> compared = context.analysis().outputs().stream()
                .filter(output -> !output.value().isVolatile()
                        && (suspect.isEmpty() || !output.isAggregated() || suspect.contains(output.name())))
                .flatMap(output -> context.columnOf(output).stream())
                .toList();
        shown = compared.stream().map(ColumnInfo::name).toList();
        definitions = "CREATE DATABASE IF NOT EXISTS "
                + Quoting.identifier(source.name().database()) + "; CREATE TABLE "
                + source.name().sql() + " ("
                + declare(read, false) + ") ENGINE = Null; CREATE TABLE `witness target` ("
                + declare(target.columns(), true) + ") " + engine(target)
                + "; CREATE MATERIALIZED VIEW `witness view` TO `witness target` AS "
                + Sql.print(ViewQueries.withoutNeedlessSettings(context.query()));
        reading = "SELECT "
                + compared.stream()
                        .map(column -> (column.type() instanceof AggregateFunctionType
                                        ? "toString(finalizeAggregation(%s))"
                                        : "toString(%s)")
                                .formatted(Quoting.identifier(column.name())))
                        .collect(Collectors.joining(", "))
                + " FROM `witness target`";
    }

    /** The suspicion with a witness, if it is about the boundaries of inserts and the engine finds one. */
    static DefinitionIssue attach(ViewContext context, DefinitionIssue issue) {
        Finding finding = issue.finding();
        TableInfo source = context.source().orElse(null);
        boolean aboutInserts =
                finding.code() == FindingCode.UNMERGEABLE_AGGREGATE || finding.code() == FindingCode.BLOCK_DEPENDENT;
        if (!aboutInserts
                || finding.severity() != Severity.WARNING
                || source == null
                || !context.target().kind().isAuditable()
                || !context.lineage().lookups(context.view()).isEmpty()) {
            return issue;
        }
        List<String> key = List.of(
                context.view().queryText(),
                source.definition(),
                context.target().definition(),
                new TreeSet<>(issue.columns()).toString());
        return KNOWN.computeIfAbsent(key, unused -> new CounterexampleSearch(context, source, issue.columns()).search())
                .map(found -> issue.withFinding(finding.withEvidence(new Evidence(List.of(), null, found, null))))
                .orElse(issue);
    }

    private Optional<Counterexample> search() {
        Engine engine = new Engine(CLOCK, MEMORY);
        try {
            engine.execute(definitions);
        } catch (EngineException unsupported) {
            return Optional.empty();
        }
        return IntStream.range(0, ATTEMPTS)
                .mapToObj(attempt -> attempt(engine, rows.attempt(attempt)))
                .flatMap(Optional::stream)
                .findFirst();
    }

    private Optional<Counterexample> attempt(Engine engine, List<List<String>> all) {
        List<List<String>> first = all.subList(0, all.size() / 2);
        List<List<String>> second = all.subList(all.size() / 2, all.size());
        try {
            TextTable asOne = result(engine, List.of(all));
            TextTable asTwo = result(engine, List.of(first, second));
            return asOne.equals(asTwo) || !asOne.equals(result(engine, List.of(all)))
                    ? Optional.empty()
                    : Optional.of(new Counterexample(
                            new TextTable(rows.columnNames(), List.copyOf(first)),
                            new TextTable(rows.columnNames(), List.copyOf(second)),
                            asOne,
                            asTwo));
        } catch (EngineException refused) {
            return Optional.empty();
        }
    }

    private TextTable result(Engine engine, List<List<List<String>>> inserts) {
        engine.execute("TRUNCATE TABLE `witness target`");
        for (List<List<String>> insert : inserts) {
            engine.execute("INSERT INTO " + source.sql() + " ("
                    + rows.columnNames().stream().map(Quoting::identifier).collect(Collectors.joining(", "))
                    + ") VALUES "
                    + insert.stream()
                            .map(row -> "(" + String.join(", ", row) + ")")
                            .collect(Collectors.joining(", ")));
        }
        engine.execute("OPTIMIZE TABLE `witness target` FINAL");
        Block block = engine.query(reading);
        return new TextTable(
                shown,
                IntStream.range(0, block.rows())
                        .mapToObj(row -> block.columns().stream()
                                .map(column -> Objects.toString(column.value(row), "NULL"))
                                .toList())
                        .sorted(Comparator.comparing(Object::toString))
                        .toList());
    }

    private static String declare(List<ColumnInfo> columns, boolean withDefaults) {
        return columns.stream()
                .map(column -> Quoting.identifier(column.name()) + " " + column.typeName()
                        + (withDefaults && column.expression() != null
                                ? " " + column.kind() + " " + Sql.print(column.expression())
                                : ""))
                .collect(Collectors.joining(", "));
    }

    /** Without replication, TTL and settings. */
    private static String engine(TableInfo target) {
        EngineClause engine = target.engine();
        if (engine == null || !target.kind().merges()) {
            return "ENGINE = MergeTree ORDER BY tuple()";
        }
        return "ENGINE = "
                + Sql.print(new EngineClause(
                                engine.baseName(),
                                engine.baseArguments(),
                                engine.partitionBy(),
                                engine.primaryKey(),
                                engine.orderBy(),
                                null,
                                List.of(),
                                List.of(new Setting("allow_nullable_key", Literal.of(1)))))
                        .replaceFirst("^ENGINE = ", "");
    }
}
