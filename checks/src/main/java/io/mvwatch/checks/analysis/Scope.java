package io.mvwatch.checks.analysis;

import io.mvwatch.engine.sql.Expression;
import io.mvwatch.engine.sql.Expression.Identifier;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** The columns that a FROM clause offers, each with its traced value. */
record Scope(List<Entry> entries, boolean joined) {
    record Entry(String qualifier, String name, Expression value, boolean inAsterisk) {}

    static final Scope EMPTY = new Scope(List.of(), false);

    Optional<Entry> find(Identifier identifier) {
        List<String> parts = identifier.parts();
        // Tried as table.column, as database.table.column, and as a name with dots in it.
        for (int start = 1; start < Math.min(3, parts.size()); start++) {
            String qualifier = parts.get(start - 1);
            String name = String.join(".", parts.subList(start, parts.size()));
            Optional<Entry> found = first(
                    entry -> entry.qualifier().equals(qualifier) && entry.name().equals(name));
            if (found.isPresent()) {
                return found;
            }
        }
        return first(entry -> entry.name().equals(identifier.name()));
    }

    Expression trace(Identifier identifier) {
        return find(identifier).map(Entry::value).orElseGet(() -> subcolumn(identifier));
    }

    Scope joinedWith(Scope right) {
        List<Entry> all = new ArrayList<>(entries);
        right.entries()
                .forEach(entry -> all.add(
                        new Entry(entry.qualifier(), entry.name(), SourceExpression.lookup(), entry.inAsterisk())));
        return new Scope(all, true);
    }

    /** ARRAY JOIN gives a name to the elements, or hides the array, or all arrays of a Nested column, behind them. */
    Scope withElements(String name, Expression array) {
        List<Entry> all = new ArrayList<>();
        for (Entry entry : entries) {
            boolean hidden = entry.name().equals(name) || entry.name().startsWith(name + ".");
            all.add(
                    hidden
                            ? new Entry(
                                    entry.qualifier(),
                                    entry.name(),
                                    SourceExpression.derivedFrom(entry.value()),
                                    entry.inAsterisk())
                            : entry);
        }
        all.add(new Entry("", name, SourceExpression.derivedFrom(array), false));
        return new Scope(all, joined);
    }

    private Expression subcolumn(Identifier identifier) {
        Optional<Entry> whole =
                first(entry -> entry.name().equals(identifier.parts().get(0)));
        if (whole.isPresent()) {
            return SourceExpression.derivedFrom(whole.get().value());
        }
        return joined ? SourceExpression.lookup() : SourceExpression.derivedFrom(identifier);
    }

    private Optional<Entry> first(Predicate<Entry> wanted) {
        return entries.stream().filter(wanted).findFirst();
    }
}
