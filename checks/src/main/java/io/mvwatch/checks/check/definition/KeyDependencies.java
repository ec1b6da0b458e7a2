package io.mvwatch.checks.check.definition;

import io.mvwatch.checks.analysis.Output;
import io.mvwatch.checks.analysis.SourceExpression;
import io.mvwatch.checks.analysis.TimeSteps;
import io.mvwatch.checks.catalog.ColumnInfo;
import io.mvwatch.engine.sql.Expression;
import io.mvwatch.engine.sql.Expressions;
import io.mvwatch.engine.sql.Literal;
import io.mvwatch.engine.sql.Relation;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What is the same in all rows that the target merges into one, and what follows from that. */
final class KeyDependencies {
    /** Functions from whose result the arguments can be told, for hashes all but certainly. */
    private static final Pattern KEEPS_APART = Pattern.compile(
            "tuple|negate|toString|hex|toLowCardinality|toNullable|assumeNotNull|toUnixTimestamp|toU?Int(64|128|256)"
                    + "|\\w*Hash(64|128)\\w*|xxh3|farmFingerprint64|halfMD5|MD5|SHA\\d+");

    private static final Pattern OF_THE_DAY = Pattern.compile(
            "toDayOf\\w+|to(ISO|Year)?Week|toISOYear|toStartOfISOYear|toMonday|to(StartOf|LastDayOf)Week");
    private static final Pattern OF_THE_MONTH = Pattern.compile("toMonth|toQuarter|monthName");
    private static final Pattern DAY_FORMAT = Pattern.compile("([^%]|%[abcCdDeFgGjmQuVwWyY])*+");
    private static final long HOUR = 3_600;
    private static final long WEEK = 7 * TimeSteps.DAY;
    private static final long MONTH = 4 * WEEK;

    private final ViewContext context;
    private final Set<String> columns = new HashSet<>();
    private final Set<Expression> values = new HashSet<>();

    KeyDependencies(ViewContext context) {
        this.context = context;
        Map<String, Expression> outputs = new HashMap<>();
        context.analysis()
                .outputs()
                .forEach(output -> outputs.put(output.name(), output.value().expression()));
        for (Expression key : context.target().mergeKey()) {
            for (Expression part : parts(withDefaults(key, outputs.keySet()))) {
                if (part instanceof Expression.Identifier column) {
                    columns.add(column.name());
                }
                values.addAll(parts(Expressions.substitute(part, outputs)));
            }
        }
        for (SourceExpression filter : context.analysis().filters()) {
            if (filter.expression() instanceof Expression.Call call
                    && call.name().equals("equals")
                    && call.arguments().stream().anyMatch(Literal.class::isInstance)) {
                values.addAll(call.arguments());
            }
        }
    }

    boolean isKey(Output output) {
        return columns.contains(output.name());
    }

    boolean determines(Output output) {
        return isKey(output)
                || (determines(output.value().expression()) && (!output.value().isLookedUp() || determinesJoins()));
    }

    /** A joined value follows from the source columns by which it is joined. */
    private boolean determinesJoins() {
        List<String> sourceColumns = context.source().stream()
                .flatMap(table -> table.columns().stream())
                .map(ColumnInfo::name)
                .toList();
        return SourcePath.joins(context.query()).stream()
                .flatMap(join -> Stream.concat(Stream.ofNullable(join.on()), join.using().stream())
                        .flatMap(condition -> Expressions.find(condition, Expression.Identifier.class).stream())
                        .filter(name -> !(join.right() instanceof Relation.Table right
                                && name.parts().size() > 1
                                && name.parts().contains(right.visibleName()))))
                .map(name -> name.parts().get(name.parts().size() - 1))
                .filter(sourceColumns::contains)
                .allMatch(name -> determines(Expression.Identifier.of(name)));
    }

    private boolean determines(Expression value) {
        if (value instanceof Literal || values.contains(value)) {
            return true;
        }
        if (value instanceof Expression.Lambda) {
            return Expressions.freeNames(value).stream().allMatch(name -> determines(Expression.Identifier.of(name)));
        }
        if (!(value instanceof Expression.Call call)) {
            return value instanceof Expression.Subquery;
        }
        // The elements of one array differ from one another.
        SourceExpression function = new SourceExpression(call.withArguments(List.of()));
        boolean rowByRow = function.isPerSourceRow() || function.isLookedUp();
        return (rowByRow && call.arguments().stream().allMatch(this::determines))
                || values.stream().anyMatch(known -> refines(known, call));
    }

    /** Whether each time bucket of {@code fine} lies within one value of {@code coarse}. */
    private static boolean refines(Expression fine, Expression.Call coarse) {
        Optional<String> column = TimeSteps.orderedBy(fine);
        long step = TimeSteps.step(fine);
        if (column.isEmpty() || step == 1 || !Expressions.freeNames(coarse).equals(Set.of(column.get()))) {
            return false;
        }
        long needed = neededStep(coarse);
        if (step <= TimeSteps.DAY) {
            return needed % step == 0;
        }
        return step % MONTH == 0 && needed % MONTH == 0 && needed >= step;
    }

    private static long neededStep(Expression.Call call) {
        boolean formatsDay = call.name().equals("formatDateTime")
                && call.arguments().size() > 1
                && call.arguments().get(1) instanceof Literal.Text format
                && DAY_FORMAT.matcher(format.value()).matches();
        if (formatsDay || OF_THE_DAY.matcher(call.name()).matches()) {
            return TimeSteps.DAY;
        }
        if (OF_THE_MONTH.matcher(call.name()).matches()) {
            return MONTH;
        }
        if (call.name().equals("toHour")) {
            return HOUR;
        }
        return TimeSteps.orderedBy(call).isPresent() ? TimeSteps.step(call) : 1;
    }

    private Expression withDefaults(Expression key, Set<String> outputs) {
        Map<String, Expression> defaults = new HashMap<>();
        for (ColumnInfo column : context.target().columns()) {
            if (column.expression() != null && !outputs.contains(column.name())) {
                defaults.put(column.name(), column.expression());
            }
        }
        return Expressions.substitute(key, defaults);
    }

    private static List<Expression> parts(Expression key) {
        List<Expression> parts = new ArrayList<>(List.of(key));
        if (key instanceof Expression.Call call) {
            if (KEEPS_APART.matcher(call.name()).matches()) {
                call.arguments().forEach(argument -> parts.addAll(parts(argument)));
            } else if (call.name().matches("ifNull|coalesce")
                    && !call.arguments().isEmpty()) {
                parts.addAll(parts(call.arguments().get(0)));
            } else if (call.name().matches("(lower|upper)(UTF8)?")
                    && call.arguments().get(0) instanceof Expression.Call inner
                    && inner.name().equals(call.name())) {
                parts.add(inner);
            }
        }
        return parts;
    }
}
