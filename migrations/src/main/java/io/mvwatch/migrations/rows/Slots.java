package io.mvwatch.migrations.rows;

import static java.util.Objects.requireNonNull;

import io.mvwatch.engine.sql.Expression;
import io.mvwatch.engine.sql.Expression.Call;
import io.mvwatch.engine.sql.Expression.Identifier;
import io.mvwatch.engine.sql.Expressions;
import io.mvwatch.engine.sql.Literal;
import io.mvwatch.engine.type.ArrayType;
import io.mvwatch.engine.type.DataType;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds the slot whose value an expression reads. */
record Slots(Map<String, DataType> columns) {
    private static final Pattern BY_KEYS = Pattern.compile(
            "JSON(Extract|Has|Length|Type)\\w*|(simpleJSON|visitParam)\\w+|arrayElement|tupleElement|mapContains(Key)?");
    /** These give their first argument back, much as it was. */
    private static final Pattern TRANSPARENT = Pattern.compile(
            "(?i)(lower|upper|trim)\\w*|assumeNotNull|ifNull|coalesce|nullIf|_?cast|accurateCast\\w*|abs"
                    + "|to(String|Nullable|LowCardinality|FixedString|U?Int\\d|Float|Decimal|Bool|UUID|IPv|Date|StartOf|UnixTimestamp)\\w*|parseDateTime\\w*");

    /** How a view's analysis marks a virtual column, and an element that ARRAY JOIN gives. */
    private static final String DERIVED = "(derived)";

    Optional<Slot> of(Expression expression) {
        if (Expressions.unaliased(expression) instanceof Identifier name) {
            return named(name.name());
        }
        if (!(Expressions.unaliased(expression) instanceof Call call)
                || call.arguments().isEmpty()) {
            return Optional.empty();
        }
        Expression first = call.arguments().get(0);
        if (call.name().matches("JSON_(VALUE|QUERY|EXISTS)")) {
            return of(first)
                    .map(slot -> slot.at(texts(call).stream()
                            .flatMap(path -> Stream.of(path.split("\\.", -1)).skip(1))
                            .toList()));
        }
        if (call.name().equals("arrayJoin")) {
            return of(first).map(Slot::element);
        }
        if (call.name().equals(DERIVED)) {
            boolean isVirtual = first instanceof Identifier name && name.name().startsWith("_");
            return of(first)
                    .filter(slot -> isVirtual || first instanceof Call || columnType(slot) instanceof ArrayType)
                    .map(slot -> isVirtual ? slot : slot.element());
        }
        if (call.name().equals(Subcolumns.FUNCTION)) {
            return of(first)
                    .map(slot -> slot.at(texts(call).stream()
                            .flatMap(path -> keys(path.split("\\.", -1)))
                            .toList()));
        }
        if (BY_KEYS.matcher(call.name()).matches()) {
            List<String> texts = call.arguments().stream()
                    .skip(1)
                    .filter(key -> key instanceof Literal.Text || !call.name().equals("tupleElement"))
                    .map(key -> key instanceof Literal.Text text ? text.value() : Slot.ELEMENT)
                    .toList();
            // JSONExtract and JSONExtractKeysAndValues end with a type.
            int keys =
                    call.name().matches("JSONExtract(KeysAndValues)?") ? Math.max(0, texts.size() - 1) : texts.size();
            return of(first).map(slot -> slot.at(texts.subList(0, keys)));
        }
        return TRANSPARENT.matcher(call.name()).matches() ? of(first) : Optional.empty();
    }

    DataType columnType(Slot slot) {
        return requireNonNull(columns.get(slot.column())).unwrapped();
    }

    /** The strings among a call's arguments. */
    static List<String> texts(Call call) {
        return call.arguments().stream()
                .filter(Literal.Text.class::isInstance)
                .map(text -> ((Literal.Text) text).value())
                .toList();
    }

    private Optional<Slot> named(String name) {
        if (columns.containsKey(name)) {
            return Optional.of(new Slot(name, List.of()));
        }
        List<String> parts = List.of(name.split("\\.", -1));
        return columns.containsKey(parts.get(0))
                ? Optional.of(new Slot(
                        parts.get(0),
                        keys(parts.stream().skip(1).toArray(String[]::new)).toList()))
                : Optional.empty();
    }

    /** The path of a subcolumn, without the type that may end it. */
    private static Stream<String> keys(String[] parts) {
        return Stream.of(parts).takeWhile(part -> !part.startsWith(":"));
    }
}
