package io.mvwatch.engine.analysis;

import io.mvwatch.engine.error.UnsupportedException;
import io.mvwatch.engine.plan.Plan;
import io.mvwatch.engine.sql.Literal;
import io.mvwatch.engine.term.Operation;
import io.mvwatch.engine.term.Term;
import io.mvwatch.engine.term.TermFactory;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Plans ROLLUP, CUBE and GROUPING SETS as one grouping for each set; the keys outside a set have their defaults. */
record GroupingSets(TermFactory terms, Plan input, List<Term> keys, List<Term> aggregates) {
    private static final int MOST_CUBE_KEYS = 8;

    Plan rollup() {
        return subtotals(
                IntStream.rangeClosed(0, keys.size()).mapToObj(dropped -> keys.subList(0, keys.size() - dropped)));
    }

    Plan cube() {
        if (keys.size() > MOST_CUBE_KEYS) {
            throw new UnsupportedException("CUBE of more than " + MOST_CUBE_KEYS + " keys");
        }
        return subtotals(IntStream.range(0, 1 << keys.size())
                .mapToObj(dropped -> IntStream.range(0, keys.size())
                        .filter(key -> (dropped >> key & 1) == 0)
                        .mapToObj(keys::get)
                        .toList()));
    }

    /** Here ClickHouse groups by the argument of a one-to-one function, and applies the function to its default. */
    Plan listed(List<List<Term>> sets) {
        if (keys.stream()
                .anyMatch(key -> key.is(Operation.Scalar.class)
                        && !key.type().isDate()
                        && !key.type().isDateTime())) {
            throw new UnsupportedException("a computed key, other than a date or time, in GROUPING SETS");
        }
        return union(sets);
    }

    private Plan union(List<List<Term>> sets) {
        if (keys.stream().anyMatch(key -> key.constant() != null)) {
            throw new UnsupportedException("a constant key in ROLLUP, CUBE or GROUPING SETS");
        }
        return new Plan.Union(sets.stream().map(this::grouped).toList());
    }

    /** The grand total groups by a constant, so that no rows give no row. */
    private Plan subtotals(Stream<List<Term>> sets) {
        return union(sets.map(set -> set.isEmpty() ? List.of(terms.literal(Literal.of(0))) : set)
                .toList());
    }

    private Plan grouped(List<Term> set) {
        Map<Term, Term> values = new HashMap<>();
        keys.forEach(key -> values.put(key, set.contains(key) ? key : terms.defaultOf(key.type())));
        aggregates.forEach(aggregate -> values.put(aggregate, aggregate));
        return new Plan.Project(new Plan.Aggregate(input, set, aggregates), values);
    }
}
