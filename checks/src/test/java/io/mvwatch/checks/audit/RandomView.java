package io.mvwatch.checks.audit;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Stream;

/** A random view over the table {@code src}, with the columns and engine of its target. */
record RandomView(Engine engine, Optional<Output> time, String table, String query) {
    /** Each kind of target, with the figures that tell how many rows and units it accounts for. */
    enum Engine {
        SUMMING("SummingMergeTree", "sum(sales), sum(sold)"),
        AGGREGATING("AggregatingMergeTree", "countMerge(sales), sumMerge(sold)"),
        COPY("MergeTree", "count(), sum(sold)"),
        LATEST("ReplacingMergeTree(version)", "count(), sum(sold)"),
        SUMMED_ROWS("SummingMergeTree", "sum(sales), sum(sold)");

        final String clause;
        final String totals;

        Engine(String clause, String totals) {
            this.clause = clause;
            this.totals = totals;
        }
    }

    record Output(String name, String expression, String type) {}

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

    static RandomView of(Random random) {
        Engine engine = pick(random, List.of(Engine.values()));
        List<Output> keys = new ArrayList<>();
        if (engine == Engine.LATEST) {
            keys.add(new Output("buyer", "buyer", "UInt32"));
        }
        Optional<Output> time = Optional.of(pick(random, TIMES)).filter(unused -> random.nextInt(6) > 0);
        time.ifPresent(keys::add);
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
        String filter = pick(random, List.of("", "", " WHERE buyer > 3", " WHERE shop != 'a' OR buyer = 99"));
        return new RandomView(
                engine,
                time,
                outputs.stream()
                        .map(output -> output.name() + " " + output.type())
                        .collect(joining(", ", "(", ") ENGINE = " + engine.clause + " ORDER BY (" + key + ")")),
                outputs.stream()
                        .map(output -> output.expression() + " AS " + output.name())
                        .collect(joining(", ", "SELECT ", " FROM src" + filter + (grouped ? " GROUP BY " + key : ""))));
    }

    String from(String source) {
        return query.replace("FROM src", "FROM " + source);
    }

    /** The target's time key, if it has a type that a TTL can read. */
    Optional<String> expiringColumn() {
        return time.filter(key -> key.type().startsWith("Date")).map(Output::name);
    }

    /** The query for the rows and units that a table like the target accounts for. */
    String totalsOf(String name) {
        return "SELECT " + engine.totals + " FROM " + name + (engine == Engine.LATEST ? " FINAL" : "");
    }

    static <T> T pick(Random random, List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
