package io.mvwatch.engine.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.mvwatch.engine.Engine;
import io.mvwatch.engine.aggregate.Aggregates;
import io.mvwatch.engine.error.EngineException;
import io.mvwatch.engine.function.Declaration;
import io.mvwatch.engine.function.standard.StandardFunctions;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Damages valid SQL at random. Whatever comes of it, only the engine's own errors may come out. */
class SqlFuzzTest {
    private static final long SEED = Long.getLong("seed", 1);
    private static final int ROUNDS = Integer.getInteger("rounds", 20_000);
    private static final Pattern TOKEN = Pattern.compile("\\w+|'[^']*'|\\S");
    private static final List<String> ODD_TOKENS = List.of(
            "'",
            "`",
            "\"",
            "\\",
            "/*",
            "--",
            "$a$",
            "{",
            "}",
            "0x",
            "0b2",
            "1e",
            "1e999",
            "99999999999999999999999",
            "-1",
            "\0",
            "\uD800",
            "é",
            "x'1'",
            "'\\x'",
            "::",
            "->",
            ".",
            "@",
            "?");
    private static final List<String> STATEMENTS = List.of(
            "CREATE TABLE IF NOT EXISTS d.t ON CLUSTER c (a UInt8 DEFAULT 1 CODEC(ZSTD(3)) COMMENT 'x', b Map(String, Array(Nullable(Decimal(9, 2)))), e Enum8('a' = -1), s AggregateFunction(quantiles(0.5), UInt8),"
                    + " INDEX i a TYPE minmax GRANULARITY 1, PROJECTION p (SELECT a ORDER BY a)) ENGINE = ReplacingMergeTree(a) PARTITION BY a ORDER BY (a, b) TTL t + INTERVAL 1 DAY DELETE WHERE a SETTINGS x = 1",
            "CREATE MATERIALIZED VIEW v REFRESH EVERY 1 DAY OFFSET 2 HOUR RANDOMIZE FOR 1 MINUTE DEPENDS ON w APPEND TO t EMPTY AS SELECT * EXCEPT (a) FROM s FINAL",
            "WITH 1 AS x, c AS (SELECT 2) SELECT DISTINCT sum(a) OVER (PARTITION BY b ORDER BY c DESC NULLS FIRST ROWS BETWEEN 1 PRECEDING AND CURRENT ROW), t.1, m['k'], x -> -x"
                    + " FROM a LEFT ANY JOIN b USING (k) LEFT ARRAY JOIN r AS e WHERE a NOT IN (1, 2) AND b BETWEEN 1 AND 2.5 GROUP BY ALL HAVING 1 ORDER BY 1 LIMIT 1 BY a LIMIT 2, 3 UNION ALL SELECT 1 FORMAT TSV",
            "SELECT CASE WHEN a IS NULL THEN CAST(b AS DateTime64(3, 'UTC')) ELSE c::Tuple(a UInt8) END, EXTRACT(DAY FROM d), TRIM(BOTH 'a' FROM s), SUBSTRING(s FROM 1 FOR 2), INTERVAL '1 day', a ? [1] : (2, 3), quantile(0.5)(x), count(DISTINCT y) FILTER (WHERE z)",
            "ALTER TABLE t ADD COLUMN a UInt8 AFTER b, MODIFY COLUMN c String, UPDATE a = 1 WHERE b, DROP PARTITION ID '1', MODIFY TTL t + INTERVAL 1 DAY",
            "INSERT INTO t (a, b) SETTINGS x = 1 VALUES (1, 'a'), (2, NULL); INSERT INTO t SELECT 1; RENAME TABLE a TO b; EXCHANGE TABLES a AND b",
            "OPTIMIZE TABLE t PARTITION 1 FINAL; SYSTEM REFRESH VIEW v; DETACH TABLE t SYNC; SET a = 'b'; DELETE FROM t WHERE a; CREATE FUNCTION f AS (x) -> x");

    @Test
    void theParserRaisesOnlyEngineErrors() {
        STATEMENTS.forEach(Sql::script);
        assertThat(escapes(STATEMENTS, ROUNDS, Sql::script)).isEmpty();
    }

    @Test
    void functionsWithTheWrongArgumentsRaiseOnlyEngineErrors() {
        List<String> values = List.of(
                "0",
                "-1",
                "2",
                "18446744073709551615",
                "nan",
                "1.5",
                "''",
                "'a'",
                "'UTC'",
                "'day'",
                "'sum'",
                "NULL",
                "[]",
                "[1, NULL]",
                "['a']",
                "[[1]]",
                "(1, 'a')",
                "tuple()",
                "map('a', 1)",
                "toDate(1)",
                "toDateTime64(1, 3)",
                "toDecimal32(1, 1)",
                "toInt128(-1)",
                "toNullable(1)",
                "toLowCardinality('a')",
                "toIPv6('::1')",
                "INTERVAL 1 DAY",
                "number",
                "toString(number)",
                "x -> x",
                "initializeAggregation('sumState', 1)");
        List<String> names = Stream.concat(
                        StandardFunctions.REGISTRY.declarations().stream().map(Declaration::name),
                        Aggregates.aliasesByName().keySet().stream()
                                .sorted()
                                .flatMap(name -> Stream.concat(Stream.of("", "(1)"), Aggregates.combinators().stream())
                                        .map(suffix -> name + suffix)))
                .sorted()
                .toList();
        Random random = new Random(SEED);
        Engine engine = new Engine();
        assertThat(escapes(
                        Stream.generate(() -> Stream.generate(() -> pick(random, values))
                                        .limit(random.nextInt(4))
                                        .collect(Collectors.joining(
                                                ", ", "SELECT " + pick(random, names) + "(", ") FROM numbers(5)")))
                                .limit(ROUNDS),
                        engine::query))
                .isEmpty();
    }

    private static Collection<String> escapes(List<String> statements, int rounds, Consumer<String> action) {
        List<List<String>> tokenized = statements.stream()
                .map(sql -> TOKEN.matcher(sql).results().map(MatchResult::group).toList())
                .toList();
        Random random = new Random(SEED);
        return escapes(
                Stream.generate(() -> {
                            List<String> tokens = new ArrayList<>(pick(random, tokenized));
                            for (int left = 1 + random.nextInt(3); left > 0 && !tokens.isEmpty(); left--) {
                                int position = random.nextInt(tokens.size());
                                switch (random.nextInt(5)) {
                                    case 0 -> tokens.remove(position);
                                    case 1 ->
                                        tokens.subList(position, tokens.size()).clear();
                                    case 2 -> tokens.set(position, pick(random, ODD_TOKENS));
                                    case 3 -> tokens.set(position, pick(random, pick(random, tokenized)));
                                    default -> tokens.add(position, pick(random, pick(random, tokenized)));
                                }
                            }
                            return String.join(" ", tokens);
                        })
                        .limit(rounds),
                action);
    }

    /** One example for each place from which another error than the engine's came. */
    private static Collection<String> escapes(Stream<String> inputs, Consumer<String> action) {
        Map<String, String> examples = new TreeMap<>();
        inputs.forEach(sql -> {
            Throwable thrown = catchThrowable(() -> action.accept(sql));
            if (thrown != null && !(thrown instanceof EngineException)) {
                String place = Stream.of(thrown.getStackTrace())
                        .filter(frame -> frame.getClassName().startsWith("io.mvwatch"))
                        .limit(2)
                        .map(frame -> frame.getFileName() + ":" + frame.getLineNumber())
                        .toList()
                        .toString();
                examples.putIfAbsent(
                        place, "\n" + place + " " + thrown.getClass().getSimpleName() + ": " + sql);
            }
        });
        return examples.values();
    }

    private static <T> T pick(Random random, List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
