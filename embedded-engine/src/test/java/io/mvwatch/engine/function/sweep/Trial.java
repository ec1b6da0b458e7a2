package io.mvwatch.engine.function.sweep;

import io.mvwatch.engine.column.Block;
import io.mvwatch.engine.column.Column;
import io.mvwatch.engine.error.ExecutionException;
import io.mvwatch.engine.error.UnsupportedException;
import io.mvwatch.engine.function.Environment;
import io.mvwatch.engine.query.CompiledExpression;
import io.mvwatch.engine.query.QueryRunner;
import io.mvwatch.engine.source.Catalog;
import io.mvwatch.engine.sql.Sql;
import io.mvwatch.engine.text.TextForm;
import io.mvwatch.engine.text.ValueWriter;
import io.mvwatch.engine.type.Field;
import io.mvwatch.sandbox.ClickHouse;
import io.mvwatch.sandbox.QueryRefusedException;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * One expression over every combination of its samples. Where the engine answers, ClickHouse must give the same
 * type and value; where the engine refuses, so must ClickHouse; where it declines, nothing is compared.
 */
final class Trial {
    private static final Pattern COLUMN = Pattern.compile("\\$(\\w+)(\\.1)?");
    private static final int REFUSALS_CHECKED = Integer.getInteger("refusals", 1);

    private final ClickHouse server;
    private final String expression;
    private final boolean approximate;
    private final List<Sample> samples;
    private final List<Field> fields;
    private final List<String> differences = new ArrayList<>();
    private int compared;

    Trial(ClickHouse server, String expression, boolean approximate) {
        this.server = server;
        this.expression = expression;
        this.approximate = approximate;
        this.samples = COLUMN.matcher(expression)
                .results()
                .filter(found -> found.group(2) == null)
                .map(found -> Sample.ALL.get(found.group(1)))
                .toList();
        this.fields = IntStream.range(0, samples.size())
                .mapToObj(index -> new Field("c" + index, samples.get(index).type()))
                .toList();
    }

    String expression() {
        return expression;
    }

    int compared() {
        return compared;
    }

    List<String> run() {
        List<Integer> answered = new ArrayList<>();
        List<Integer> refused = new ArrayList<>();
        try {
            CompiledExpression compiled = compile(onColumns(), fields);
            for (int row = 0; row < stride(samples.size()); row++) {
                try {
                    evaluate(compiled, List.of(row));
                    answered.add(row);
                } catch (ExecutionException e) {
                    refused.add(row);
                } catch (UnsupportedException e) {
                    continue;
                }
            }
            if (!answered.isEmpty()) {
                compare(compiled, answered);
            }
        } catch (ExecutionException e) {
            refused.add(0);
        } catch (UnsupportedException e) {
            return differences;
        }
        refused.stream().limit(REFUSALS_CHECKED).forEach(this::expectRefusal);
        return differences;
    }

    private void compare(CompiledExpression compiled, List<Integer> rows) {
        List<String> ours = evaluate(compiled, rows);
        int constantRow = rows.get(rows.size() / 2);
        String constant = substitute(index -> samples.get(index).literal(position(index, constantRow)));
        String ourConstant = evaluate(compile(constant, fields), List.of(0)).get(0);
        try {
            List<String> theirs = ask(onColumns() + " AS result, " + constant + " AS constant", rows)
                    .lines()
                    .toList();
            report("type", compiled.type().toString(), unescaped(theirs.get(1)));
            report(constant, ourConstant, theirs.get(2).split("\t", -1)[1]);
            for (int index = 0; index < rows.size(); index++) {
                report(
                        describe(rows.get(index)),
                        ours.get(index),
                        theirs.get(index + 2).split("\t", -1)[0]);
            }
            compared += rows.size();
        } catch (QueryRefusedException e) {
            differences.add(expression + ": only ClickHouse refuses: "
                    + e.getMessage().lines().findFirst().orElse(""));
        }
    }

    private static String unescaped(String types) {
        return types.split("\t", -1)[0].replaceAll("\\\\(.)", "$1");
    }

    private void expectRefusal(int row) {
        try {
            String theirs = ask(onColumns(), List.of(row)).lines().skip(1).collect(Collectors.joining(" "));
            differences.add(
                    expression + " for " + describe(row) + ": only the engine refuses; ClickHouse gives " + theirs);
        } catch (QueryRefusedException expected) {
            compared++;
        }
    }

    private void report(String input, String ours, String theirs) {
        if (!ours.equals(theirs) && !(approximate && isClose(ours, theirs))) {
            differences.add(expression + " for " + input + ": " + ours + " but ClickHouse gives " + theirs);
        }
    }

    private static boolean isClose(String ours, String theirs) {
        return (ours + theirs).matches("[-\\d.e]+")
                && Math.abs(Double.parseDouble(ours) - Double.parseDouble(theirs))
                        <= 4 * Math.ulp(Double.parseDouble(theirs));
    }

    private String ask(String select, List<Integer> rows) {
        String columns = IntStream.range(0, samples.size())
                .mapToObj(index -> ", CAST(" + samples.get(index).array() + "[intDiv(row, " + stride(index) + ") % "
                        + samples.get(index).fields().size() + " + 1], "
                        + Sample.quote(samples.get(index).type().toString()) + ") AS c" + index)
                .collect(Collectors.joining());
        return server.query(
                "SELECT " + select + " FROM (SELECT arrayJoin(" + rows + ") AS row" + columns
                        + ") SETTINGS allow_suspicious_low_cardinality_types = 1, compile_expressions = 0",
                "TSVWithNamesAndTypes");
    }

    private static CompiledExpression compile(String sql, List<Field> fields) {
        Catalog none = name -> {
            throw new AssertionError("A sweep reads no table");
        };
        return new QueryRunner(none, new Environment(ZoneOffset.UTC, Instant.now(), "default"), Long.MAX_VALUE)
                .compile(Sql.expression(sql), fields);
    }

    private List<String> evaluate(CompiledExpression compiled, List<Integer> rows) {
        List<Column> columns = IntStream.range(0, samples.size())
                .mapToObj(index -> samples.get(index)
                        .column()
                        .take(rows.stream()
                                .mapToInt(row -> position(index, row))
                                .toArray()))
                .toList();
        ValueWriter writer = ValueWriter.of(
                compiled.type(),
                compiled.evaluate(new Block(fields, columns, rows.size())),
                TextForm.ESCAPED,
                ZoneOffset.UTC);
        return IntStream.range(0, rows.size()).mapToObj(writer::text).toList();
    }

    private String onColumns() {
        return substitute(index -> "c" + index);
    }

    private String substitute(IntFunction<String> replacement) {
        int[] next = {0};
        return COLUMN.matcher(expression)
                .replaceAll(
                        found -> Matcher.quoteReplacement(replacement.apply(found.group(2) == null ? next[0]++ : 0)));
    }

    private String describe(int row) {
        return IntStream.range(0, samples.size())
                .mapToObj(index -> samples.get(index).fields().get(position(index, row)))
                .toList()
                .toString();
    }

    /** Rows count through the combinations, with the first sample changing fastest. */
    private int position(int index, int row) {
        return row / stride(index) % samples.get(index).fields().size();
    }

    private int stride(int index) {
        return samples.subList(0, index).stream()
                .mapToInt(sample -> sample.fields().size())
                .reduce(1, Math::multiplyExact);
    }
}
