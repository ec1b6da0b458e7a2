package io.mvwatch.checks.audit;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A random view over random sales, inserted in random batches, with one fault or none. */
record RandomHistory(long seed, Fault fault, String script) {
    /** Each fault with the codes that may name it. */
    enum Fault {
        NONE(""),
        NO_BACKFILL("populate-gap"),
        LOST_ROW("missing-rows|populate-gap"),
        ROW_TWICE("surplus-rows"),
        SOURCE_ROW_DELETED("surplus-rows"),
        SOURCE_ROW_UPDATED("value-mismatch");

        final String codes;

        Fault(String codes) {
            this.codes = codes;
        }
    }

    private enum Engine {
        SUMMING,
        AGGREGATING,
        COPY,
        LATEST,
        SUMMED_ROWS
    }

    private record Output(String name, String expression, String type) {}

    private static final List<Output> TIMES = List.of(
            new Output("day", "toDate(ts)", "Date"),
            new Output("day", "toDate(ts, 'Asia/Kolkata')", "Date32"),
            new Output("hour", "toStartOfHour(ts)", "DateTime('Europe/Berlin')"),
            new Output("slot", "toStartOfInterval(ts, INTERVAL 90 MINUTE)", "DateTime64(3)"),
            new Output("week", "toMonday(ts)", "Date"),
            new Output("number", "toYYYYMMDD(ts)", "UInt32"),
            new Output("seconds", "intDiv(toUnixTimestamp(ts), 7200) * 7200", "Int64"));
    private static final List<Output> DIMENSIONS = List.of(
            new Output("shop", "shop", "LowCardinality(String)"),
            new Output("shop", "upper(shop)", "String"),
            new Output("band", "if(buyer < 5, NULL, buyer % 3)", "Nullable(UInt8)"),
            new Output("tag", "arrayJoin([shop, 'all'])", "String"),
            new Output("dear", "cents > 500", "Bool"));
    private static final List<Output> SUMS = List.of(
            new Output("total", "sum(cents)", "UInt64"),
            new Output("euros", "sum(cents / 7)", "Float64"),
            new Output("net", "sum(toInt64(cents) - 500)", "Int64"),
            new Output("exact", "sum(toDecimal64(cents, 2) / 3)", "Decimal(38, 2)"),
            new Output("taxed", "sum(toDecimal64(cents, 2) * toDecimal64(buyer, 1))", "Decimal(38, 3)"),
            new Output("cheap", "countIf(cents < 300)", "UInt64"));
    private static final List<Output> STATES = List.of(
            new Output("buyers", "uniqState(buyer)", "AggregateFunction(uniq, UInt32)"),
            new Output("shops", "uniqExactState(shop)", "AggregateFunction(uniqExact, String)"),
            new Output("mean", "avgState(cents)", "AggregateFunction(avg, UInt32)"),
            new Output("last", "argMaxState(cents, buyer)", "AggregateFunction(argMax, UInt32, UInt32)"),
            new Output("top", "max(cents)", "SimpleAggregateFunction(max, UInt32)"),
            new Output("someone", "any(buyer)", "SimpleAggregateFunction(any, UInt32)"),
            new Output("middle", "quantileState(0.5)(cents)", "AggregateFunction(quantile(0.5), UInt32)"),
            new Output("seen", "max(now())", "SimpleAggregateFunction(max, DateTime)"));
    private static final List<String> SOURCES = List.of(
            "MergeTree PARTITION BY toDate(ts) ORDER BY (ts, id)",
            "MergeTree PARTITION BY toYYYYMM(ts) ORDER BY (shop, ts)",
            "MergeTree ORDER BY id");

    static RandomHistory of(long seed) {
        Random random = new Random(new SplittableRandom(seed).nextLong());
        Engine engine = pick(random, List.of(Engine.values()));
        Fault fault = random.nextBoolean()
                ? Fault.NONE
                : pick(random, List.of(Fault.values()).subList(1, Fault.values().length));
        int rows = 100 + random.nextInt(900);
        // The victim passes every filter and, as the only sale of its buyer, is the latest of its key.
        int victim = rows / 3 + random.nextInt(rows / 2);
        if (engine == Engine.LATEST && fault == Fault.ROW_TWICE) {
            fault = Fault.NONE;
        }
        String made = """
                CREATE VIEW made AS SELECT number AS id, toDateTime('2026-03-20 00:00:00', 'UTC') + number * %d + intHash32(number + %d) %% 600 AS ts,
                ['a', 'b', 'c', 'd'][intHash32(number + 1) %% 4 + 1] AS shop, toUInt32(if(number = %d, 99, intHash32(number + 2) %% 20)) AS buyer,
                toUInt32(100 + intHash32(number + %2$d) %% 900) AS cents, toUInt32(number + 1) AS units FROM numbers(%d);
                """.formatted(1_500 + random.nextInt(1_500), random.nextInt(1_000), victim, rows);
        String filter = pick(random, List.of("", "", " WHERE buyer > 3", " WHERE shop != 'a' OR buyer = 99"));
        View view = view(random, engine, filter);
        StringBuilder script =
                new StringBuilder(made + "CREATE TABLE src AS made ENGINE = " + pick(random, SOURCES) + ";\n");
        String rest = "id != " + victim;
        if (fault == Fault.NO_BACKFILL) {
            script.append("LOAD id <= ").append(victim).append(";\n");
            rest = "id > " + victim;
        }
        script.append("CREATE TABLE t ")
                .append(view.table())
                .append(";\nCREATE MATERIALIZED VIEW mv TO t AS ")
                .append(view.query())
                .append(";\n");
        int batches = 1 + random.nextInt(3);
        String batchOf = pick(random, List.of("id", "intDiv(id, 50)", "intHash32(id)"));
        for (int batch = 0; batch < batches; batch++) {
            script.append("LOAD %s AND %s %% %d = %d;\n".formatted(rest, batchOf, batches, batch));
        }
        String load = "LOAD id = " + victim + ";\n";
        script.append(
                switch (fault) {
                    case NONE -> load;
                    case NO_BACKFILL -> "";
                    case LOST_ROW -> "LOSE id = " + victim + ";\n";
                    case ROW_TWICE ->
                        load + "INSERT INTO t "
                                + view.query()
                                        .replace("FROM src", "FROM (SELECT * FROM made WHERE id = " + victim + ")")
                                + ";\n";
                    case SOURCE_ROW_DELETED ->
                        "LOAD id = " + victim + ";\nALTER TABLE src DELETE WHERE id = " + victim + ";\n";
                    case SOURCE_ROW_UPDATED ->
                        load + "ALTER TABLE src UPDATE units = units + 1 WHERE id = " + victim + ";\n";
                });
        script.append(pick(random, List.of("", "OPTIMIZE TABLE t FINAL;\n", "OPTIMIZE TABLE src FINAL;\n")));

        return new RandomHistory(seed, fault, script.toString());
    }

    /**
     * In a latest-state target later rows hide most of a gap, so that what is left need not open history. Without a
     * date or time key only the age of the source's parts dates a gap, and a merge resets it.
     */
    String codes() {
        boolean undated = script.contains("OPTIMIZE TABLE src")
                && !Pattern.compile(" AS (day|hour|slot|week|number)\\b")
                        .matcher(script)
                        .find();
        return fault == Fault.NO_BACKFILL && (undated || script.contains("Replacing"))
                ? Fault.LOST_ROW.codes
                : fault.codes;
    }

    private record View(String table, String query) {}

    private static View view(Random random, Engine engine, String filter) {
        List<Output> keys = new ArrayList<>();
        if (engine == Engine.LATEST) {
            keys.add(new Output("buyer", "buyer", "UInt32"));
        }
        if (random.nextInt(4) > 0) {
            keys.add(pick(random, TIMES));
        }
        if (keys.isEmpty() || random.nextBoolean()) {
            keys.add(pick(random, DIMENSIONS));
        }
        Collections.shuffle(keys, random);
        List<Output> values = new ArrayList<>(
                switch (engine) {
                    case SUMMING ->
                        List.of(new Output("sales", "count()", "UInt64"), new Output("sold", "sum(units)", "UInt64"));
                    case AGGREGATING ->
                        List.of(
                                new Output("sales", "countState()", "AggregateFunction(count)"),
                                new Output("sold", "sumState(units)", "AggregateFunction(sum, UInt32)"));
                    case SUMMED_ROWS ->
                        List.of(new Output("sales", "1", "UInt64"), new Output("sold", "units", "UInt64"));
                    case COPY, LATEST ->
                        List.of(
                                new Output("version", "id", "UInt64"),
                                new Output("sold", "units", "UInt32"),
                                new Output("loaded", "now()", "DateTime"));
                });
        boolean grouped = engine == Engine.SUMMING || engine == Engine.AGGREGATING;
        if (grouped) {
            (engine == Engine.SUMMING ? SUMS : STATES)
                    .stream().filter(unused -> random.nextInt(3) == 0).forEach(values::add);
        }
        List<Output> outputs = Stream.concat(keys.stream(), values.stream()).toList();
        String key = keys.stream().map(Output::name).collect(joining(", "));
        String engineName = switch (engine) {
            case SUMMING, SUMMED_ROWS -> "SummingMergeTree";
            case AGGREGATING -> "AggregatingMergeTree";
            case COPY -> "MergeTree";
            case LATEST -> "ReplacingMergeTree(version)";
        };
        return new View(
                outputs.stream()
                        .map(output -> output.name() + " " + output.type())
                        .collect(joining(
                                ", ",
                                "(",
                                ") ENGINE = " + engineName + " ORDER BY (" + key
                                        + ") SETTINGS allow_nullable_key = 1")),
                outputs.stream()
                        .map(output -> output.expression() + " AS " + output.name())
                        .collect(joining(", ", "SELECT ", " FROM src" + filter + (grouped ? " GROUP BY " + key : ""))));
    }

    private static <T> T pick(Random random, List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
