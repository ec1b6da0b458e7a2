package io.mvwatch.migrations.rows;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import io.mvwatch.engine.column.PartialBlock;
import io.mvwatch.engine.error.EngineException;
import io.mvwatch.engine.format.InputFormat;
import io.mvwatch.engine.sql.Expression;
import io.mvwatch.engine.sql.Expression.Call;
import io.mvwatch.engine.sql.Expressions;
import io.mvwatch.engine.sql.TableElements;
import io.mvwatch.engine.storage.TableColumn;
import io.mvwatch.engine.storage.TableEngine;
import io.mvwatch.engine.storage.TableSchema;
import io.mvwatch.engine.type.AggregateFunctionType;
import io.mvwatch.engine.type.DataType;
import io.mvwatch.engine.type.Field;
import io.mvwatch.engine.type.Types;
import io.mvwatch.engine.view.KafkaColumns;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Makes up the rows of one table. The same table, batch and times always give the same rows. */
final class RowGenerator {
    private static final int ROWS_FOR_A_GOAL = 3;
    private static final int ROWS_FOR_A_SAMPLE = 100;
    private static final int FREE_ROWS = 9;
    /** Values come from so few that keys repeat, within a batch and between batches. */
    private static final int CHOICES = 3;

    private final TableSchema schema;
    private final List<Field> fields;
    private final Slots slots;
    private final Expectations expected;
    private final Set<List<Expression>> goals = new LinkedHashSet<>();
    private final Map<String, Expression> computed = new HashMap<>();

    RowGenerator(TableSchema schema) {
        this.schema = schema;
        // A default that follows from other columns, such as the day from the time, must keep doing so.
        for (TableColumn column : schema.columns()) {
            Expression value = column.expression();
            if (value != null
                    && (!column.isInsertable() || !Expressions.freeNames(value).isEmpty())) {
                computed.put(column.name(), Expressions.substitute(value, computed));
            }
        }
        fields = Stream.concat(
                        schema.fields(column -> !computed.containsKey(column.name())).stream(),
                        KafkaColumns.of(schema).stream())
                .filter(field -> !Types.has(field.type(), AggregateFunctionType.class::isInstance))
                .toList();
        slots = new Slots(fields.stream().collect(toMap(Field::name, Field::type)));
        expected = new Expectations(slots);
        computed.forEach((name, value) -> expect(value, schema.column(name).type()));
    }

    /** Asks for rows on which an expression can be computed, and then cast to {@code type}. */
    void expect(Expression expression, @Nullable DataType type) {
        Expression value = Expressions.substitute(expression, computed);
        expected.learn(value);
        if (type != null) {
            expected.cast(value, type);
        }
    }

    /** Asks for some rows that meet all these conditions. */
    void aimAt(List<Expression> conditions) {
        conditions.forEach(condition -> expect(condition, null));
        List<Expression> goal = conditions.stream()
                .map(condition -> Expressions.substitute(condition, computed))
                .toList();
        if (!Conditions.solve(goal, slots, 0).isEmpty() || !hashed(goal).isEmpty()) {
            goals.add(goal);
        }
    }

    /** With {@code distinct}, no two rows have the same key, as befits a table in which views look values up. */
    PartialBlock batch(int batch, List<Instant> times, boolean distinct, ZoneId zone) {
        List<MadeUpRow> rows = new ArrayList<>();
        List<List<Expression>> aims = new ArrayList<>(Collections.nCopies(FREE_ROWS, List.of()));
        goals.forEach(goal ->
                aims.addAll(Collections.nCopies(hashed(goal).isEmpty() ? ROWS_FOR_A_GOAL : ROWS_FOR_A_SAMPLE, goal)));
        for (int index = 0; index < aims.size(); index++) {
            int row = index;
            Map<Slot, String> required = constraints(row);
            required.putAll(Conditions.solve(aims.get(row), slots, row + batch / 2));
            if (row == FREE_ROWS - 1 && !distinct) {
                fields.stream()
                        .filter(field -> field.type().isNullable()
                                && schema.find(field.name()).isPresent())
                        .forEach(field -> required.put(new Slot(field.name(), List.of()), Conditions.NULL));
            }
            Set<String> hashed = hashed(aims.get(row));
            rows.add(new MadeUpRow(
                    expected,
                    required,
                    slot -> distinct || hashed.contains(slot.column())
                            ? row + batch * aims.size()
                            : choice(slot, row, batch, times.size()),
                    times));
        }
        try {
            return read(fields, rows, zone);
        } catch (EngineException unfit) {
            // A column for which no value could be made up keeps its default.
            return read(
                    fields.stream()
                            .filter(field -> isReadable(field, rows, zone))
                            .toList(),
                    rows,
                    zone);
        }
    }

    /** The columns by whose hash a filter takes a sample. No value can be worked out for them, so many are tried. */
    private static Set<String> hashed(List<Expression> goal) {
        return goal.stream()
                .flatMap(condition -> Expressions.find(condition, Call.class).stream())
                .filter(call -> call.name().matches(".*(Hash|MD5|CRC|xxh).*"))
                .flatMap(call -> Expressions.freeNames(call).stream())
                .collect(toSet());
    }

    private Map<Slot, String> constraints(int row) {
        Map<Slot, String> required = new HashMap<>(Conditions.solve(
                schema.checks().stream().map(TableElements.Check::condition).toList(), slots, row));
        List<String> arguments = schema.engineColumns();
        if (schema.engine() == TableEngine.COLLAPSING || schema.engine() == TableEngine.VERSIONED_COLLAPSING) {
            required.put(new Slot(arguments.get(0), List.of()), "1");
        } else if (schema.engine() == TableEngine.REPLACING && arguments.size() == 2) {
            required.put(new Slot(arguments.get(1), List.of()), "0");
        } else if (schema.engine() == TableEngine.KAFKA) {
            required.put(new Slot("_error", List.of()), "");
        }
        return required;
    }

    /** A later batch changes a quarter of the first one's values, so its rows differ from earlier ones in few columns. */
    private int choice(Slot slot, int row, int batch, int times) {
        int own = slot.column().hashCode() * 31 + slot.path().hashCode();
        boolean changed = new SplittableRandom(((long) own << 32) + row * 1_009L + batch).nextInt(4) == 0;
        DataType type = slots.columnType(slot);
        return new SplittableRandom(((long) own << 32) - row * 1_009L - (changed ? batch : 0) - 1)
                .nextInt(type.isDateTime() ? times : CHOICES);
    }

    private static boolean isReadable(Field field, List<MadeUpRow> rows, ZoneId zone) {
        try {
            read(List.of(field), rows, zone);
            return true;
        } catch (EngineException unfit) {
            return false;
        }
    }

    private static PartialBlock read(List<Field> columns, List<MadeUpRow> rows, ZoneId zone) {
        String lines = rows.stream()
                .map(row -> columns.stream()
                        .map(field -> MadeUpRow.quoted(field.name()) + ":"
                                + row.json(new Slot(field.name(), List.of()), field.type()))
                        .collect(joining(",", "{", "}\n")))
                .collect(joining());
        return InputFormat.JSON_EACH_ROW.read(lines.getBytes(StandardCharsets.UTF_8), columns, zone);
    }
}
