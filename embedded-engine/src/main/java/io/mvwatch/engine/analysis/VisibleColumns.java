package io.mvwatch.engine.analysis;

import io.mvwatch.engine.plan.Output;
import io.mvwatch.engine.term.TermFactory;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** The columns of a FROM clause. Of two with one name, the first is meant. */
record VisibleColumns(List<VisibleColumn> all) {
    static final VisibleColumns NONE = new VisibleColumns(List.of());

    private static final int MOST_QUALIFIERS = 2;

    /** The column or subcolumn that a name such as {@code db.table.column.element} means. */
    Optional<Output> find(List<String> parts, TermFactory terms) {
        for (int skipped = 0; skipped <= MOST_QUALIFIERS && skipped < parts.size(); skipped++) {
            for (int end = parts.size(); end > skipped; end--) {
                List<String> path = parts.subList(end, parts.size());
                Optional<Output> found = named(parts.subList(0, skipped), String.join(".", parts.subList(skipped, end)))
                        .flatMap(column -> Subcolumns.find(column.output(), path, terms));
                if (found.isPresent()) {
                    return found;
                }
            }
        }
        return Optional.empty();
    }

    Optional<VisibleColumn> named(List<String> qualifier, String name) {
        return all.stream()
                .filter(column -> column.name().equals(name)
                        && (qualifier.isEmpty() || column.qualifiers().contains(qualifier)))
                .findFirst();
    }

    /** What {@code *} or {@code qualifier.*} stands for. */
    List<VisibleColumn> asterisk(List<String> qualifier) {
        return all.stream()
                .filter(column -> qualifier.isEmpty()
                        ? column.reach() == VisibleColumn.Reach.ASTERISK
                        : column.reach() != VisibleColumn.Reach.NAME
                                && column.qualifiers().contains(qualifier))
                .toList();
    }

    VisibleColumns then(VisibleColumns others) {
        return new VisibleColumns(
                Stream.concat(all.stream(), others.all.stream()).toList());
    }

    VisibleColumns map(UnaryOperator<VisibleColumn> change) {
        return new VisibleColumns(all.stream().map(change).toList());
    }
}
