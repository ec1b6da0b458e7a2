package io.mvwatch.checks.check.definition;

import io.mvwatch.checks.catalog.ColumnInfo;
import io.mvwatch.engine.sql.Expression;
import io.mvwatch.engine.sql.Expressions;
import io.mvwatch.engine.sql.Literal;
import io.mvwatch.engine.sql.Queries;
import io.mvwatch.engine.sql.Quoting;
import io.mvwatch.engine.sql.Select;
import io.mvwatch.engine.type.ArrayType;
import io.mvwatch.engine.type.DataType;
import io.mvwatch.engine.type.EnumType;
import io.mvwatch.engine.type.Types;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Invents rows for a view's source, from small values and the constants in the view's query. */
final class GeneratedRows {
    private static final int MOST_ROWS = 24;

    private final List<ColumnInfo> columns;
    private final Set<String> keyColumns;
    private final List<Long> numbers = new ArrayList<>();
    private final List<String> texts = new ArrayList<>();

    /** Columns of types for which no value can be invented keep their default. */
    GeneratedRows(ViewContext context, List<ColumnInfo> read) {
        columns = read.stream()
                .filter(column ->
                        column.type() != null && value(column.type(), 1, "").isPresent())
                .toList();
        keyColumns = context.analysis().groupKeys().stream()
                .flatMap(key -> key.sourceColumns().stream())
                .collect(Collectors.toSet());
        for (Select select : Queries.selects(context.query())) {
            for (Expression expression : Queries.expressions(select)) {
                Expressions.find(expression, Literal.Whole.class)
                        .forEach(whole -> numbers.add(whole.value().longValue()));
                Expressions.find(expression, Literal.Text.class).forEach(text -> texts.add(text.value()));
            }
        }
    }

    List<String> columnNames() {
        return columns.stream().map(ColumnInfo::name).toList();
    }

    /** Rows of SQL values, the same for the same attempt. The first attempts are the plainest. */
    List<List<String>> attempt(int attempt) {
        Random random = new Random(attempt * 7_919L);
        List<Long> counts = numbers.stream()
                .filter(number -> number > 1 && number < MOST_ROWS)
                .toList();
        int rowCount = attempt >= 2 && attempt % 2 == 0 && !counts.isEmpty()
                ? (int) (pick(counts, random) + 1)
                : attempt < 6 ? 2 : 4;
        List<List<String>> rows =
                Stream.<List<String>>generate(ArrayList::new).limit(rowCount).toList();
        for (ColumnInfo column : columns) {
            boolean varies = attempt == 0
                    ? !keyColumns.contains(column.name())
                    : attempt > 2 && random.nextInt(keyColumns.contains(column.name()) ? 5 : 2) == 0;
            long base = attempt > 1 && !numbers.isEmpty() && random.nextBoolean()
                    ? pick(numbers, random) + random.nextInt(3) - 1
                    : 1;
            String text = attempt > 1 && !texts.isEmpty() && random.nextInt(3) > 0 ? pick(texts, random) : "";
            for (int row = 0; row < rowCount; row++) {
                rows.get(row)
                        .add(value(Objects.requireNonNull(column.type()), base + (varies ? row : 0), text)
                                .orElseThrow());
            }
        }
        return rows;
    }

    private static Optional<String> value(DataType declared, long number, String text) {
        DataType type = declared.unwrapped();
        if (type.isNumber()) {
            return Optional.of(Long.toString(type == Types.BOOL ? Math.floorMod(number, 2) : number));
        }
        if (type.isString()) {
            return Optional.of(
                    Quoting.string(text.isEmpty() ? Character.toString('a' + Math.floorMod(number - 1, 26)) : text));
        }
        if (type.isDate() || type.isDateTime()) {
            LocalDate day = LocalDate.of(2026, 1, 1);
            return Optional.of(Quoting.string(
                    type.isDate()
                            ? day.plusDays(Math.floorMod(number - 1, 28)).toString()
                            : String.format(Locale.ROOT, "%s 00:00:%02d", day, Math.floorMod(number, 60))));
        }
        if (type instanceof EnumType labels) {
            return Optional.of(Quoting.string(
                    labels.valueOf(text).isPresent()
                            ? text
                            : labels.members()
                                    .get(Math.floorMod(number, labels.members().size()))
                                    .name()));
        }
        if (type == Types.UUID) {
            return Optional.of(Quoting.string(new UUID(0, number).toString()));
        }
        return type instanceof ArrayType array
                ? value(array.element(), number, text).map(element -> "[" + element + "]")
                : Optional.empty();
    }

    private static <T> T pick(List<T> values, Random random) {
        return values.get(random.nextInt(values.size()));
    }
}
