package io.mvwatch.engine.plan;

import com.google.common.math.LongMath;
import io.mvwatch.engine.source.NumbersTable;
import io.mvwatch.engine.source.Table;
import io.mvwatch.engine.term.SortKey;
import io.mvwatch.engine.term.Term;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * One step of a query. It provides some terms as columns; the steps above it compute what else they
 * need from those, and what nobody needs is neither computed nor read.
 */
public sealed interface Plan {
    /** The terms that this step has as columns. */
    Set<Term> provides();

    /** How many rows the step gives at least, as far as that is known before it runs. */
    default long leastRows() {
        if (this instanceof Scan scan && scan.table() instanceof NumbersTable numbers) {
            return (numbers.count() < 0 ? Long.MAX_VALUE : numbers.count())
                    / Math.max(1, numbers.step())
                    * (numbers.step() > 0 ? 1 : 0);
        } else if (this instanceof Project project) {
            return project.input().leastRows();
        } else if (this instanceof Sort sort) {
            return Math.min(sort.limit(), sort.input().leastRows());
        } else if (this instanceof Limit limit) {
            return Math.max(0, Math.min(limit.count(), limit.input().leastRows() - limit.offset()));
        }
        return this instanceof Union union
                ? union.branches().stream().mapToLong(Plan::leastRows).reduce(0, LongMath::saturatedAdd)
                : 0;
    }

    /** Whether the rows come from one scan, through steps that have one input each. */
    default boolean scansOnce() {
        if (this instanceof RowChoice choice) {
            return choice.input().scansOnce();
        } else if (this instanceof Project project) {
            return project.input().scansOnce();
        } else if (this instanceof Unnest unnest) {
            return unnest.input().scansOnce();
        }
        return this instanceof Aggregate aggregate ? aggregate.input().scansOnce() : this instanceof Scan;
    }

    /** A step that keeps the columns of its input and changes only which rows there are. */
    sealed interface RowChoice extends Plan {
        Plan input();

        @Override
        default Set<Term> provides() {
            return input().provides();
        }
    }

    /** Reads a table; each of {@code provides} is an input with a column's name. */
    record Scan(Table table, Set<Term> provides, boolean isFinal) implements Plan {}

    /** Provides each key of {@code outputs} with the value of its term. */
    record Project(Plan input, Map<Term, Term> outputs) implements Plan {
        /** Keeps what the input provides, and adds to it. */
        public static Project extending(Plan input, Map<Term, Term> added) {
            Map<Term, Term> outputs = new HashMap<>(added);
            input.provides().forEach(term -> outputs.put(term, term));
            return new Project(input, outputs);
        }

        @Override
        public Set<Term> provides() {
            return outputs.keySet();
        }
    }

    record Filter(Plan input, Term condition) implements RowChoice {}

    /** Sorts, and keeps at least the first {@code limit} rows. */
    record Sort(Plan input, List<SortKey> keys, long limit) implements RowChoice {}

    record Limit(Plan input, long offset, long count) implements RowChoice {}

    /** LIMIT for each value of the keys. */
    record LimitBy(Plan input, List<Term> keys, long offset, long count) implements RowChoice {
        public static LimitBy distinct(Plan input, List<Term> keys) {
            return new LimitBy(input, keys, 0, 1);
        }
    }

    /** One row for each position of arrays of equal length; {@code arrays} maps element to array. */
    record Unnest(Plan input, Map<Term, Term> arrays, boolean keepsEmpty) implements Plan {
        @Override
        public Set<Term> provides() {
            return union(input.provides(), arrays.keySet());
        }
    }

    /** One row for each value of the keys; without keys, exactly one row. */
    record Aggregate(Plan input, List<Term> keys, List<Term> aggregates) implements Plan {
        @Override
        public Set<Term> provides() {
            return union(keys, aggregates);
        }
    }

    /** Adds the result of one function over a window. */
    record Windowed(Plan input, Term function) implements Plan {
        @Override
        public Set<Term> provides() {
            return union(input.provides(), List.of(function));
        }
    }

    /** Pairs the rows whose keys are equal and not NULL, and that pass every condition. */
    record Join(Plan left, Plan right, JoinMode mode, List<Term> leftKeys, List<Term> rightKeys, List<Term> conditions)
            implements Plan {
        @Override
        public Set<Term> provides() {
            return union(left.provides(), right.provides());
        }
    }

    /** The rows of all branches, which provide the same terms. */
    record Union(List<Plan> branches) implements Plan {
        @Override
        public Set<Term> provides() {
            return branches.get(0).provides();
        }
    }

    private static Set<Term> union(Collection<Term> first, Collection<Term> second) {
        Set<Term> all = new HashSet<>(first);
        all.addAll(second);
        return all;
    }
}
