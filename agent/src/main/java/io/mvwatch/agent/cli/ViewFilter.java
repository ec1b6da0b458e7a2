package io.mvwatch.agent.cli;

import io.mvwatch.checks.audit.Auditor;
import io.mvwatch.checks.audit.ClusterSnapshot;
import io.mvwatch.checks.catalog.MaterializedView;
import io.mvwatch.engine.error.EngineException;
import io.mvwatch.engine.sql.Sql;
import io.mvwatch.engine.sql.TableName;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The views that {@code --database} and {@code --view} name; all, if neither is given. */
record ViewFilter(List<String> databases, List<String> views) implements Predicate<TableName> {
    @Override
    public boolean test(TableName view) {
        return (databases.isEmpty() && views.isEmpty())
                || databases.contains(view.database())
                || views.stream().anyMatch(typed -> names(typed, view));
    }

    /** Refuses a name that matches nothing, which would otherwise pass as an audit without faults. */
    void requireKnown(Auditor auditor, ClusterSnapshot snapshot) {
        Set<String> known = databases.isEmpty() ? Set.of() : auditor.databases();
        for (String database : databases) {
            if (!known.contains(database)) {
                throw new Refusal("There is no database " + database + mend(database, known.stream()));
            }
        }
        List<TableName> all = snapshot.nodes().stream()
                .flatMap(node -> node.lineage().schema().views().stream())
                .map(MaterializedView::name)
                .toList();
        for (String typed : views) {
            if (all.stream().noneMatch(view -> names(typed, view))) {
                throw new Refusal("There is no materialized view " + typed
                        + mend(typed, all.stream().map(TableName::toString)));
            }
        }
    }

    /** As reports print it, or as SQL quotes it. */
    private static boolean names(String typed, TableName view) {
        if (typed.equals(view.toString()) || !(typed.contains("`") || typed.contains("\""))) {
            return typed.equals(view.toString());
        }
        try {
            return Sql.tableName(typed).equals(view);
        } catch (EngineException notAName) {
            return false;
        }
    }

    private static String mend(String typed, Stream<String> known) {
        String lower = typed.toLowerCase(Locale.ROOT);
        return known.filter(name -> name.toLowerCase(Locale.ROOT).contains(lower))
                .min(Comparator.comparingInt(String::length))
                .map(near -> ": did you mean " + near + "?")
                .orElse(": check the name, and that the user has the SHOW TABLES grant on it.");
    }
}
