package io.mvwatch.checks.check.definition;

import io.mvwatch.checks.analysis.AggregateName;
import io.mvwatch.engine.type.AggregateFunctionType;
import io.mvwatch.engine.type.DataType;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/** Knows which aggregate states ClickHouse refuses to store in a column of another type. */
final class StateTypes {
    private static final Pattern OTHER_COMBINATOR =
            Pattern.compile(".+(Array|ForEach|Map|Distinct|Resample|ArgMin|ArgMax|Merge|State)(If)?");

    private StateTypes() {}

    /** True only where that is certain: states convert if their bytes mean the same. */
    static boolean cannotConvert(DataType from, DataType to) {
        if (!(from instanceof AggregateFunctionType given) || !(to instanceof AggregateFunctionType taken)) {
            return !from.unwrapped().isString() && !to.unwrapped().isString();
        }
        if (OTHER_COMBINATOR.matcher(given.function()).matches()
                || OTHER_COMBINATOR.matcher(taken.function()).matches()) {
            return false;
        }
        String family = family(given);
        if (!family.equals(family(taken))) {
            return true;
        }
        if (family.equals("count")) {
            return false;
        }
        return !arguments(given).equals(arguments(taken));
    }

    private static String family(AggregateFunctionType state) {
        return AggregateName.base(state.function())
                .replaceFirst("^(quantiles|median)", "quantile")
                .toLowerCase(Locale.ROOT)
                .replace("_", "");
    }

    private static List<String> arguments(AggregateFunctionType state) {
        int count = state.arguments().size() - (AggregateName.isConditional(state.function()) ? 1 : 0);
        return state.arguments().stream()
                .limit(Math.max(0, count))
                .map(type -> type.plain()
                        .toString()
                        .replaceAll("Bool", "UInt8")
                        .replaceAll("(, )?'[^']*'|Decimal\\(\\d+|[()]", ""))
                .toList();
    }
}
