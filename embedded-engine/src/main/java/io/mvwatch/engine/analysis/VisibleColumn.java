package io.mvwatch.engine.analysis;

import io.mvwatch.engine.plan.Output;
import io.mvwatch.engine.term.Term;
import java.util.List;

/**
 * A column that FROM brings into a SELECT.
 *
 * @param qualifiers the ways to name its table, such as [alias], [table] and [database, table]
 * @param label its name in a result, which in a join may be qualified
 */
record VisibleColumn(String name, Term term, List<List<String>> qualifiers, String label, Reach reach) {
    /** How a query can get at a column. */
    enum Reach {
        ASTERISK,
        /** A key of USING on one side of its join: {@code t.*} has it, {@code *} has the joined key. */
        QUALIFIED_ASTERISK,
        NAME
    }

    static VisibleColumn of(String name, Term term) {
        return new VisibleColumn(name, term, List.of(), name, Reach.ASTERISK);
    }

    VisibleColumn withTerm(Term newTerm) {
        return new VisibleColumn(name, newTerm, qualifiers, label, reach);
    }

    VisibleColumn withReach(Reach newReach) {
        return new VisibleColumn(name, term, qualifiers, label, newReach);
    }

    VisibleColumn withQualifiedLabel() {
        return qualifiers.isEmpty()
                ? this
                : new VisibleColumn(name, term, qualifiers, String.join(".", qualifiers.get(0)) + "." + name, reach);
    }

    Output output() {
        return new Output(label, term);
    }
}
