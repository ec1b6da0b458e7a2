package io.mvwatch.checks.audit;

import static io.mvwatch.checks.audit.RandomView.pick;
import static java.util.stream.Collectors.joining;

import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/**
 * A random view over random sales, with retention, late rows, neighbours and pending work, and with one fault or none.
 * The table {@code twin} is written by the same view from the rows that the source holds in the end, and has no fault.
 *
 * @param trimmed whether the source or the target has forgotten its oldest rows
 * @param mergedSource whether merges have hidden which parts the source once had, and which rows its TTL has removed
 * @param lateForDroppedDay whether a row arrived for a day that the source had dropped
 */
record RandomHistory(
        long seed,
        Depth depth,
        Fault fault,
        RandomView view,
        boolean trimmed,
        boolean mergedSource,
        boolean lateForDroppedDay,
        String script) {
    /** How the history is audited. A sample is a fifth of the smallest history. */
    enum Depth {
        REPLAY,
        SERVER,
        SAMPLE
    }

    enum Fault {
        NONE,
        NO_BACKFILL,
        LOST_ROW,
        ROW_TWICE,
        SOURCE_ROW_DELETED,
        SOURCE_ROW_UPDATED
    }

    private enum Retention {
        NONE,
        DISTANT_TTLS,
        SOURCE_TTL,
        TARGET_TTL,
        DROPPED_PARTITIONS
    }

    private static final int DAYS = 28;
    private static final String BY_DAY = "MergeTree PARTITION BY toDate(ts) ORDER BY (ts, id)";
    private static final String REPLACING = "ReplacingMergeTree ORDER BY (ts, id)";
    private static final List<String> SOURCES = List.of(
            BY_DAY,
            "MergeTree PARTITION BY toYYYYMM(ts) ORDER BY (shop, ts)",
            "MergeTree ORDER BY id",
            REPLACING,
            "SummingMergeTree(units) ORDER BY (ts, id, shop, buyer, cents)");

    static RandomHistory of(long seed) {
        Random random = new Random(new SplittableRandom(seed).nextLong());
        RandomView view = RandomView.of(random);
        Depth depth = pick(random, List.of(Depth.values()));
        Retention retention = random.nextBoolean() ? Retention.NONE : pick(random, List.of(Retention.values()));
        if (retention == Retention.TARGET_TTL && view.expiringColumn().isEmpty()) {
            retention = Retention.SOURCE_TTL;
        }
        Fault fault = random.nextInt(3) == 0
                ? Fault.NONE
                : pick(
                        random,
                        List.of(
                                Fault.NO_BACKFILL,
                                Fault.LOST_ROW,
                                Fault.LOST_ROW,
                                Fault.LOST_ROW,
                                Fault.ROW_TWICE,
                                Fault.SOURCE_ROW_DELETED,
                                Fault.SOURCE_ROW_UPDATED));
        String source = retention == Retention.DROPPED_PARTITIONS ? BY_DAY : pick(random, SOURCES);
        // A view without GROUP BY sees rows of a Summing source that cannot be told apart later.
        if (source.startsWith("Summing") && !view.query().contains("GROUP BY")) {
            source = BY_DAY;
        }
        // A sample promises one total, and not every value. A latest-state target absorbs a repeat, and may outlive a
        // replaced row.
        if ((fault == Fault.SOURCE_ROW_UPDATED && depth == Depth.SAMPLE)
                || (fault == Fault.ROW_TWICE && view.engine() == RandomView.Engine.LATEST)
                || (source.equals(REPLACING) && fault.compareTo(Fault.ROW_TWICE) >= 0)) {
            fault = Fault.LOST_ROW;
        }
        int rows = 300 + random.nextInt(700);
        // The victim passes every filter, is newer than any cut, and as the only sale of its buyer is the latest of its
        // key.
        int victim = rows * 6 / 10 + random.nextInt(rows / 3);
        StringBuilder script = new StringBuilder(tables(random, view, rows, victim, source, retention));
        String mv = "CREATE MATERIALIZED VIEW mv TO t AS " + view.query() + ";\n";
        script.append(fault == Fault.NO_BACKFILL ? "LOAD id <= " + victim + ";\n" + mv : mv);
        boolean shared = random.nextInt(5) == 0;
        script.append(neighbours(random, view, shared));
        String rest = (fault == Fault.NO_BACKFILL ? "id > " : "id != ") + victim;
        int batches = 1 + random.nextInt(3);
        String batchOf = pick(random, List.of("id", "intDiv(id, 50)", "intHash32(id)"));
        for (int batch = 0; batch < batches; batch++) {
            script.append("LOAD %s AND %s %% %d = %d;\n".formatted(rest, batchOf, batches, batch));
        }
        script.append(plant(fault, view, victim));
        if (source.equals(REPLACING) && view.engine() == RandomView.Engine.LATEST) {
            script.append("LOAD ").append(rest).append(" AND id % 9 = 0;\n");
        }
        boolean late =
                retention == Retention.DROPPED_PARTITIONS && fault != Fault.NO_BACKFILL && random.nextInt(3) == 0;
        String trim = trim(random, retention, late);
        script.append(trim);
        if (random.nextInt(6) == 0 && source.startsWith("MergeTree")) {
            script.append(
                    "SYSTEM STOP MERGES src;\nALTER TABLE src UPDATE note = 2 WHERE 1 SETTINGS mutations_sync = 0;\n");
        }
        if (fault != Fault.NONE) {
            script.append(twin(fault, view, victim, shared, late));
        }
        return new RandomHistory(
                seed,
                depth,
                fault,
                view,
                retention.compareTo(Retention.SOURCE_TTL) >= 0,
                trim.startsWith("OPTIMIZE TABLE src")
                        && (source.contains("PARTITION BY") || retention == Retention.DISTANT_TTLS),
                late,
                script.toString());
    }

    /** Whether the tables still tell a fault from what retention has removed, which a DELETE on the source may be too. */
    boolean isDecidable() {
        return view.time().isPresent()
                || !(trimmed
                        || fault == Fault.SOURCE_ROW_DELETED
                        || (mergedSource && fault.compareTo(Fault.ROW_TWICE) >= 0));
    }

    private static String tables(
            Random random, RandomView view, int rows, int victim, String source, Retention retention) {
        String sourceTtl = retention == Retention.SOURCE_TTL
                ? " TTL ts + INTERVAL " + DAYS * 3 / 4 + " DAY"
                : retention == Retention.DISTANT_TTLS ? " TTL ts + INTERVAL 400 DAY" : "";
        String targetTtl = view.expiringColumn()
                .filter(unused -> retention == Retention.TARGET_TTL || retention == Retention.DISTANT_TTLS)
                .map(column -> " TTL toDateTime(" + column + ") + INTERVAL "
                        + (retention == Retention.TARGET_TTL ? DAYS * 3 / 4 : 500) + " DAY")
                .orElse("");
        return """
            CREATE VIEW made AS SELECT number AS id, toDateTime(%d, 'UTC') + number * %d + intHash32(number + %d) %% 600 AS ts,
                ['a', 'b', 'c', 'd'][intHash32(number + 1) %% 4 + 1] AS shop, toUInt32(if(number = %d, 99, intHash32(number + 2) %% 20)) AS buyer,
                toUInt32(100 + intHash32(number + %3$d) %% 900) AS cents, toUInt32(number + 1) AS units, toUInt8(1) AS note FROM numbers(%d);
            CREATE TABLE src AS made ENGINE = %s;
            CREATE TABLE t %s SETTINGS allow_nullable_key = 1;
            """.formatted(
                        firstDay().toEpochDay() * 86_400,
                        DAYS * 86_400 / rows,
                        random.nextInt(1_000),
                        victim,
                        rows,
                        source + sourceTtl,
                        view.table() + targetTtl);
    }

    /** A second writer of the target, and a view below it. */
    private static String neighbours(Random random, RandomView view, boolean shared) {
        String sibling =
                "CREATE TABLE other_src AS made ENGINE = MergeTree ORDER BY ts;\nCREATE MATERIALIZED VIEW other TO t AS "
                        + view.from("other_src")
                        + ";\nINSERT INTO other_src SELECT * FROM made WHERE id % 5 = 0 AND buyer != 99;\n";
        String key = view.time().map(RandomView.Output::name).orElse("1");
        String lower = "CREATE MATERIALIZED VIEW lower ENGINE = SummingMergeTree ORDER BY part AS SELECT " + key
                + " AS part, sum(sales) AS sales FROM t GROUP BY part;\n";
        return (view.engine().clause.startsWith("Summing") && random.nextBoolean() ? lower : "")
                + (shared ? sibling : "");
    }

    private static String plant(Fault fault, RandomView view, int victim) {
        String load = "LOAD id = " + victim + ";\n";
        return switch (fault) {
            case NONE -> load;
            case NO_BACKFILL -> "";
            case LOST_ROW -> "LOSE id = " + victim + ";\n";
            case ROW_TWICE ->
                load + "INSERT INTO t " + view.from("(SELECT * FROM made WHERE id = " + victim + ")") + ";\n";
            case SOURCE_ROW_DELETED -> load + "ALTER TABLE src DELETE WHERE id = " + victim + ";\n";
            case SOURCE_ROW_UPDATED -> load + "ALTER TABLE src UPDATE units = units + 1 WHERE id = " + victim + ";\n";
        };
    }

    private static String trim(Random random, Retention retention, boolean late) {
        return switch (retention) {
            case NONE, DISTANT_TTLS ->
                pick(random, List.of("", "OPTIMIZE TABLE t FINAL;\n", "OPTIMIZE TABLE src FINAL;\n"));
            case SOURCE_TTL -> "OPTIMIZE TABLE src FINAL;\n";
            case TARGET_TTL -> "OPTIMIZE TABLE t FINAL;\n";
            case DROPPED_PARTITIONS ->
                IntStream.rangeClosed(0, random.nextInt(5))
                                .mapToObj(day -> "DROP PARTITION '" + firstDay().plusDays(day) + "'")
                                .collect(joining(", ", "ALTER TABLE src ", ";\n"))
                        + (late ? "LOAD id = 1;\n" : "");
        };
    }

    private static String twin(Fault fault, RandomView view, int victim, boolean shared, boolean late) {
        return "CREATE TABLE twin AS t;\nCREATE TABLE twin_src AS made ENGINE = Null;\nCREATE MATERIALIZED VIEW twin_mv TO twin AS "
                + view.from("twin_src") + ";\n"
                + "INSERT INTO twin_src SELECT * REPLACE (units + (id = %d) AS units) FROM made WHERE id != %d;\n"
                        .formatted(
                                fault == Fault.SOURCE_ROW_UPDATED ? victim : -1,
                                fault == Fault.SOURCE_ROW_DELETED ? victim : -1)
                + (shared ? "INSERT INTO twin_src SELECT * FROM other_src;\n" : "")
                + (late ? "INSERT INTO twin_src SELECT * FROM made WHERE id = 1;\n" : "")
                + (view.expiringColumn().isPresent() ? "OPTIMIZE TABLE twin FINAL;\n" : "");
    }

    private static LocalDate firstDay() {
        return LocalDate.now(ZoneOffset.UTC).minusDays(DAYS + 1);
    }
}
