package io.mvwatch.engine.differential;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.ShrinkingMode;

/** Generates a source, a view, its target and a second level, inserts rows in random blocks, and compares every table. */
class GeneratedPipelinesTest {
    /** A type, values of it as literals, and expressions of a column {@code #} that make good keys. */
    record KeyKind(String type, List<String> values, List<String> keys) {}

    /** An aggregate of the source's column {@code n}, and the one that combines its results. */
    record Rollup(String first, String second) {}

    record Pipeline(
            KeyKind key,
            String keyExpression,
            String numberType,
            String sourceEngine,
            String filter,
            List<List<String>> blocks) {
        List<String> sourceAndInserts(List<String> views) {
            List<String> script = new ArrayList<>(
                    List.of("CREATE TABLE s (id UInt16, k %s, n %s, xs Array(Int8), twice DEFAULT id * 2) ENGINE = %s"
                            .formatted(key.type(), numberType, sourceEngine)));
            script.addAll(views);
            blocks.forEach(rows -> script.add("INSERT INTO s (id, k, n, xs) VALUES " + String.join(", ", rows)));
            return script;
        }

        String keySql() {
            return keyExpression.replace("#", "s.k");
        }
    }

    /** Without background merges both sides merge the same parts in the same order. */
    private static final String SETTINGS =
            " SETTINGS allow_nullable_key = 1, allow_dimensions_outside_sorting_key = 1, max_bytes_to_merge_at_max_space_in_pool = 1";

    private static final List<KeyKind> KEYS = List.of(
            new KeyKind(
                    "String", List.of("''", "'a'", "'A'", "'é\\t'", "'it''s'"), List.of("#", "lower(#)", "length(#)")),
            new KeyKind(
                    "LowCardinality(Nullable(String))", List.of("NULL", "''", "'a'"), List.of("#", "ifNull(#, '')")),
            new KeyKind("Int8", List.of("-128", "-1", "0", "127"), List.of("#", "# % 2", "intDiv(#, 100)", "# > 0")),
            new KeyKind("Nullable(UInt64)", List.of("NULL", "0", "18446744073709551615"), List.of("#", "isNull(#)")),
            new KeyKind(
                    "DateTime('Europe/Berlin')",
                    List.of(
                            "'2026-03-29 01:59:59'",
                            "'2026-03-29 03:00:00'",
                            "'2026-10-25 00:30:00'",
                            "'2026-12-31 23:59:59'"),
                    List.of(
                            "#",
                            "toDate(#)",
                            "toStartOfHour(#)",
                            "toStartOfInterval(#, INTERVAL 6 HOUR)",
                            "toYYYYMM(#)")),
            new KeyKind(
                    "DateTime64(3)",
                    List.of("'1970-01-01 00:00:00.001'", "'2026-01-01 00:00:59.999'", "'2026-01-01 00:01:00'"),
                    List.of("#", "toStartOfMinute(#)", "toStartOfDay(#)")),
            new KeyKind("Enum8('z' = -1, 'a' = 2)", List.of("'z'", "'a'"), List.of("#", "toString(#)")),
            new KeyKind("Tuple(UInt8, String)", List.of("(0, '')", "(1, 'a')", "(1, 'b')"), List.of("#", "(#).1")));

    @Provide
    Arbitrary<Pipeline> pipelines() {
        return Arbitraries.of(KEYS)
                .flatMap(key -> Combinators.combine(
                                Arbitraries.of(key.keys()),
                                Arbitraries.of(
                                        "Int8",
                                        "UInt32",
                                        "Int64",
                                        "Float64",
                                        "Decimal(9, 2)",
                                        "Nullable(Int16)",
                                        "Int128"),
                                Arbitraries.of(
                                        "Null",
                                        "Memory",
                                        "MergeTree ORDER BY id",
                                        "MergeTree PARTITION BY id % 3 ORDER BY id",
                                        "ReplacingMergeTree ORDER BY id % 4"),
                                Arbitraries.of(
                                        "",
                                        "WHERE s.n > 0",
                                        "WHERE twice % 3 != 1",
                                        "ARRAY JOIN xs AS x",
                                        "LEFT ARRAY JOIN xs AS x WHERE x <= 0"),
                                blocks(key))
                        .as((expression, number, engine, filter, blocks) ->
                                new Pipeline(key, expression, number, engine, filter, blocks)));
    }

    private static Arbitrary<List<List<String>>> blocks(KeyKind key) {
        Arbitrary<String> cells = Combinators.combine(
                        Arbitraries.of(key.values()),
                        Arbitraries.of("0", "1", "-1", "100", "127", "NULL"),
                        Arbitraries.of("[]", "[0]", "[-1, 1]"))
                .as((k, n, xs) -> k + ", " + n + ", " + xs);
        return cells.list()
                .ofMinSize(1)
                .ofMaxSize(8)
                .list()
                .ofMinSize(1)
                .ofMaxSize(4)
                .map(blocks -> {
                    AtomicInteger id = new AtomicInteger();
                    return blocks.stream()
                            .map(rows -> rows.stream()
                                    .map(row -> "(" + id.incrementAndGet() + ", " + row + ")")
                                    .toList())
                            .toList();
                });
    }

    @Provide
    Arbitrary<Rollup> states() {
        return Arbitraries.of("count", "sum", "min", "max", "uniqExact", "uniq")
                .map(name -> new Rollup(name + "State(s.n)", name + "MergeState(v)"));
    }

    @Provide
    Arbitrary<String> values() {
        return Arbitraries.of(
                "count()",
                "sum(s.n)",
                "max(s.n)",
                "countIf(s.n < 0)",
                "uniqExact(s.n)",
                "argMax(s.n, id)",
                "toInt8(sum(ifNull(s.n, 0) > 0) * 100)",
                "sumSimpleState(id)",
                "minSimpleState(id)");
    }

    @Provide
    Arbitrary<String> engines() {
        return Arbitraries.of("MergeTree", "SummingMergeTree", "ReplacingMergeTree", "AggregatingMergeTree");
    }

    @Property(tries = 25, seed = "1", shrinking = ShrinkingMode.OFF)
    void cascadesOfStatesAgree(@ForAll("pipelines") Pipeline pipeline, @ForAll("states") Rollup rollup) {
        compare(
                pipeline.sourceAndInserts(List.of(
                        "CREATE TABLE t ENGINE = AggregatingMergeTree ORDER BY k" + SETTINGS + " EMPTY AS "
                                + grouped(pipeline, rollup.first(), ""),
                        "CREATE MATERIALIZED VIEW first TO t AS " + grouped(pipeline, rollup.first(), ""),
                        "CREATE MATERIALIZED VIEW second ENGINE = AggregatingMergeTree ORDER BY k" + SETTINGS
                                + " AS SELECT length(toString(t.k))::Nullable(UInt8) AS k, " + rollup.second()
                                + " AS v FROM t GROUP BY k")),
                "k, finalizeAggregation(v)",
                "t",
                "second");
    }

    @Property(tries = 40, seed = "2", shrinking = ShrinkingMode.OFF)
    void finishedValuesAgreeInEveryEngine(
            @ForAll("pipelines") Pipeline pipeline,
            @ForAll("values") String value,
            @ForAll("engines") String engine,
            @ForAll boolean having) {
        compare(
                pipeline.sourceAndInserts(List.of("CREATE MATERIALIZED VIEW t ENGINE = " + engine + " ORDER BY k"
                        + SETTINGS + " AS " + grouped(pipeline, value, having ? "HAVING count() > 1" : ""))),
                "*",
                "t");
    }

    @Property(tries = 25, seed = "3", shrinking = ShrinkingMode.OFF)
    void copiedRowsAgreeInEveryEngine(@ForAll("pipelines") Pipeline pipeline, @ForAll("rowEngines") String engine) {
        compare(
                pipeline.sourceAndInserts(List.of("CREATE MATERIALIZED VIEW t ENGINE = " + engine + " ORDER BY k"
                        + SETTINGS + " AS SELECT " + pipeline.keySql()
                        + " AS k, n, id % 3 AS version, toUInt8(id % 5 = 0) AS gone, toInt8(if(ifNull(n, 0) > 0, 1, -1)) AS sign FROM s "
                        + pipeline.filter())),
                "*",
                "t");
    }

    @Provide
    Arbitrary<String> rowEngines() {
        return Arbitraries.of(
                "SummingMergeTree((n, sign))",
                "ReplacingMergeTree(version)",
                "ReplacingMergeTree(version, gone)",
                "CollapsingMergeTree(sign)",
                "VersionedCollapsingMergeTree(sign, version)");
    }

    private static String grouped(Pipeline pipeline, String value, String having) {
        return "SELECT %s AS k, %s AS v FROM s %s GROUP BY k %s"
                .formatted(pipeline.keySql(), value, pipeline.filter(), having);
    }

    private static void compare(List<String> script, String columns, String... tables) {
        try (Twins twins = new Twins()) {
            script.forEach(twins::run);
            for (String table : tables) {
                String select = "SELECT " + columns + " FROM " + table + " ORDER BY ALL";
                List.of(select, "OPTIMIZE TABLE " + table + " FINAL", select).forEach(twins::run);
            }
            twins.assertAgreed();
        }
    }
}
