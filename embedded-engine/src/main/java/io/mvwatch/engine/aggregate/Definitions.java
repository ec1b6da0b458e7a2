package io.mvwatch.engine.aggregate;

import io.mvwatch.engine.aggregate.collect.Bitmaps;
import io.mvwatch.engine.aggregate.collect.Collecting;
import io.mvwatch.engine.aggregate.combinator.KeyCombinators;
import io.mvwatch.engine.aggregate.distinct.DistinctCounts;
import io.mvwatch.engine.aggregate.pick.Picking;
import io.mvwatch.engine.aggregate.quantile.Quantiles;
import io.mvwatch.engine.aggregate.state.Definition;
import io.mvwatch.engine.aggregate.sum.Statistics;
import io.mvwatch.engine.aggregate.sum.Sums;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Every aggregate function that the engine has. */
final class Definitions {
    static final List<Definition> ALL = Stream.of(
                    Sums.definitions(),
                    Picking.definitions(),
                    DistinctCounts.definitions(),
                    Collecting.definitions(),
                    Bitmaps.definitions(),
                    Quantiles.definitions(),
                    Statistics.definitions(),
                    mapped())
            .flatMap(List::stream)
            .toList();

    /** The names of standard SQL, which match in any case. */
    private static final Set<String> IN_ANY_CASE = Set.of(
            "count",
            "sum",
            "avg",
            "min",
            "max",
            "any_value",
            "first_value",
            "last_value",
            "array_agg",
            "min_by",
            "max_by",
            "var_pop",
            "var_samp",
            "stddev_pop",
            "stddev_samp",
            "stddev",
            "std",
            "covar_pop",
            "covar_samp",
            "corr",
            "bit_and",
            "bit_or",
            "bit_xor",
            "group_concat");

    private static final Map<String, Definition> BY_NAME = new HashMap<>();

    static {
        for (Definition definition : ALL) {
            BY_NAME.put(definition.name(), definition);
            definition.aliases().forEach(alias -> BY_NAME.put(alias, definition));
        }
    }

    private Definitions() {}

    static Optional<Definition> find(String name) {
        String lowerCase = name.toLowerCase(Locale.ROOT);
        return Optional.ofNullable(BY_NAME.get(IN_ANY_CASE.contains(lowerCase) ? lowerCase : name));
    }

    private static List<Definition> mapped() {
        return List.of(
                Definition.of("sumMappedArrays", call -> KeyCombinators.perMappedKey(call, Sums::sum, true)),
                Definition.of(
                        "sumMapWithOverflow", call -> KeyCombinators.perMappedKey(call, Sums::withOverflow, true)),
                Definition.of("minMappedArrays", call -> KeyCombinators.perMappedKey(call, Picking::least, false)),
                Definition.of("maxMappedArrays", call -> KeyCombinators.perMappedKey(call, Picking::greatest, false)));
    }
}
