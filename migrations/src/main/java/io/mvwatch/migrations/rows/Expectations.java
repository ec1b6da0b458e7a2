package io.mvwatch.migrations.rows;

import io.mvwatch.checks.catalog.ColumnInfo;
import io.mvwatch.engine.sql.Expression;
import io.mvwatch.engine.sql.Expression.Call;
import io.mvwatch.engine.sql.Expressions;
import io.mvwatch.engine.sql.Literal;
import io.mvwatch.engine.type.AggregateFunctionType;
import io.mvwatch.engine.type.ArrayType;
import io.mvwatch.engine.type.DataType;
import io.mvwatch.engine.type.MapType;
import io.mvwatch.engine.type.Types;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.regex.Pattern;

/** What the views take the slots of one table to hold: a number in a string, a time in an integer, keys in JSON. */
final class Expectations {
    /** The kinds of text and number that no type tells. */
    enum Form {
        SECONDS,
        MILLISECONDS,
        MICROSECONDS,
        NANOSECONDS,
        URL,
        HEX,
        UUID_V7
    }

    private static final List<Map.Entry<Pattern, DataType>> TYPES = List.of(
            rule(
                    "toU?Int\\d.*|(JSON|simpleJSON|visitParam)ExtractU?Int|plus|minus|multiply|divide|(sum|avg)(If)?(State|SimpleState)?",
                    Types.UINT32),
            rule("to(Float|Decimal)\\d.*|(JSON|simpleJSON|visitParam)ExtractFloat", Types.FLOAT64),
            rule("toBool|(JSON|simpleJSON|visitParam)ExtractBool", Types.BOOL),
            rule("toDate(32)?(Or\\w+)?", Types.DATE),
            rule("toDateTime.*|parseDateTime(32|64)?BestEffort.*", Types.DATETIME),
            rule("toUUID.*|UUIDStringToNum", Types.UUID),
            rule("toIPv4.*|IPv4StringToNum.*", Types.IPV4),
            rule("toIPv6.*|IPv6StringToNum.*", Types.IPV6),
            rule("JSONExtractArrayRaw", new ArrayType(Types.STRING)),
            rule("JSONExtractKeys.*", new MapType(Types.STRING, Types.UINT32)));
    private static final List<Map.Entry<Pattern, Form>> FORMS = List.of(
            rule("toDate(Time.*)?|fromUnixTimestamp|FROM_UNIXTIME", Form.SECONDS),
            rule("fromUnixTimestamp64Milli", Form.MILLISECONDS),
            rule("fromUnixTimestamp64Micro", Form.MICROSECONDS),
            rule("fromUnixTimestamp64Nano", Form.NANOSECONDS),
            rule(
                    "domain\\w*|path(Full)?|protocol|queryString|extractURLParameter\\w*|cut(Query|URL|ToFirst)\\w*",
                    Form.URL),
            rule("unhex", Form.HEX),
            rule("UUIDv7ToDateTime", Form.UUID_V7));

    private final Slots slots;
    private final Map<Slot, DataType> types = new HashMap<>();
    private final Map<Slot, Form> forms = new HashMap<>();
    private final Map<Slot, SortedSet<String>> keys = new HashMap<>();

    Expectations(Slots slots) {
        this.slots = slots;
    }

    /** Takes note of everything that an expression over the table's columns does to them. */
    void learn(Expression expression) {
        Expressions.walk(expression).forEach(node -> {
            slots.of(node).ifPresent(this::register);
            if (node instanceof Call subcolumn && subcolumn.name().equals(Subcolumns.FUNCTION)) {
                // A subcolumn such as body.status.:Int64 names the type that it wants.
                Slots.texts(subcolumn).stream()
                        .filter(path -> path.contains(":"))
                        .findFirst()
                        .map(path ->
                                ColumnInfo.of("", path.replaceAll(".*:|`", "")).type())
                        .ifPresent(type -> cast(node, type));
            }
            if (node instanceof Call call && !call.arguments().isEmpty()) {
                learn(call);
            }
        });
    }

    /** Takes note that the value of an expression is cast to a type. */
    void cast(Expression value, DataType type) {
        if (!type.unwrapped().isString() && !(type instanceof AggregateFunctionType)) {
            slots.of(value).ifPresent(slot -> types.putIfAbsent(slot, type.unwrapped()));
        }
    }

    Optional<DataType> type(Slot slot) {
        return Optional.ofNullable(types.get(slot));
    }

    Optional<Form> form(Slot slot) {
        return Optional.ofNullable(forms.get(slot));
    }

    /** The keys that are read directly below a slot. */
    Set<String> keys(Slot slot) {
        return keys.getOrDefault(slot, Collections.emptySortedSet());
    }

    private void learn(Call call) {
        Expression first = call.arguments().get(0);
        Optional<Slot> slot = call.name().matches("(JSON|simpleJSON|visitParam).*") ? slots.of(call) : slots.of(first);
        // Parents come first, so the innermost function has the last word.
        slot.ifPresent(found -> {
            match(TYPES, call).or(() -> namedType(call)).ifPresent(type -> types.put(found, type));
            match(FORMS, call).ifPresent(form -> forms.put(found, form));
        });
        if (match(FORMS, call).equals(Optional.of(Form.SECONDS))
                && first instanceof Call scaled
                && scaled.name().matches("divide|intDiv")
                && scaled.arguments().size() == 2
                && scaled.arguments().get(1) instanceof Literal.Whole divisor) {
            int thousands = Math.min(3, (divisor.value().toString().length() - 1) / 3);
            slots.of(scaled.arguments().get(0))
                    .ifPresent(found -> forms.put(found, List.of(Form.values()).get(thousands)));
        }
    }

    private static Optional<DataType> namedType(Call call) {
        List<String> texts = Slots.texts(call);
        if (texts.isEmpty() || !call.name().matches("(?i)JSONExtract|_?cast|accurateCast\\w*")) {
            return Optional.empty();
        }
        return Optional.ofNullable(
                        ColumnInfo.of("", texts.get(texts.size() - 1)).type())
                .map(DataType::unwrapped)
                .filter(type -> !type.isString());
    }

    private void register(Slot slot) {
        for (int depth = 0; depth < slot.path().size(); depth++) {
            keys.computeIfAbsent(new Slot(slot.column(), slot.path().subList(0, depth)), unused -> new TreeSet<>())
                    .add(slot.path().get(depth));
        }
    }

    private static <T> Optional<T> match(List<Map.Entry<Pattern, T>> rules, Call call) {
        return rules.stream()
                .filter(rule -> rule.getKey().matcher(call.name()).matches())
                .map(Map.Entry::getValue)
                .findFirst();
    }

    private static <T> Map.Entry<Pattern, T> rule(String functions, T meaning) {
        return Map.entry(Pattern.compile(functions), meaning);
    }
}
