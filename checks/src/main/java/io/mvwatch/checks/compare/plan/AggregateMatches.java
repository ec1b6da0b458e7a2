package io.mvwatch.checks.compare.plan;

import io.mvwatch.checks.analysis.AggregateName;
import io.mvwatch.checks.compare.plan.Measure.Match;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** How the results of each aggregate can be compared. One that is not listed depends on order or chance. */
final class AggregateMatches {
    private static final List<Map.Entry<Pattern, Match>> BY_BASE = List.of(
            rule("(min|max|groupBit(And|Or|Xor))(Array|ForEach|Map|MappedArrays|Distinct)?", Match.EXACT),
            rule(
                    "(count|sum|sumKahan|sumWithOverflow)(Array|ForEach|Map|MappedArrays|Distinct)?"
                            + "|sumMapWithOverflow|avg(Array|ForEach|Map|Distinct|Weighted)|(quantiles?|median)Exact\\w*",
                    Match.VALUE),
            rule("avg", Match.MEAN),
            rule("(uniq|uniqExact)(Array)?|groupBitmap", Match.MEMBERS),
            rule("uniq(Combined|Combined64|HLL12|Theta)(Array)?", Match.SKETCHED_MEMBERS),
            rule("(var|stddev)(Pop|Samp)Stable", Match.SPREAD),
            rule(
                    "(quantiles?|median)(TDigest|Timing|BFloat16)?(Weighted)?|(quantiles?|median)Deterministic",
                    Match.QUANTILE),
            rule("topK(Weighted)?", Match.TOP_VALUES),
            rule("arg(Min|Max)", Match.UNTIED),
            rule("group(Uniq)?Array(Array|Distinct)?", Match.ELEMENTS));

    private AggregateMatches() {}

    static Optional<Match> of(String function, boolean hasParameters) {
        String base = AggregateName.base(function);
        return BY_BASE.stream()
                .filter(rule -> rule.getKey().matcher(base).matches())
                .map(Map.Entry::getValue)
                .findFirst()
                // With a size limit, the elements kept are those that came first.
                .filter(match -> match != Match.ELEMENTS || !hasParameters);
    }

    private static Map.Entry<Pattern, Match> rule(String bases, Match match) {
        return Map.entry(Pattern.compile(bases), match);
    }
}
