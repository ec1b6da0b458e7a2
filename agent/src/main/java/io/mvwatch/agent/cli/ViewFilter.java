package io.mvwatch.agent.cli;

import io.mvwatch.agent.config.KnownViews;
import io.mvwatch.agent.config.Spelling;
import io.mvwatch.checks.audit.Auditor;
import io.mvwatch.checks.audit.ClusterSnapshot;
import io.mvwatch.engine.error.EngineException;
import io.mvwatch.engine.sql.Sql;
import io.mvwatch.engine.sql.TableName;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The views that {@code --database} and {@code --view} name; all, if neither is given. A view narrows its own database. */
record ViewFilter(List<String> databases, List<String> views) implements Predicate<TableName> {
    @Override
    public boolean test(TableName view) {
        return (databases.isEmpty() && views.isEmpty())
                || (databases.contains(view.database())
                        && views.stream().noneMatch(typed -> isIn(typed, view.database())))
                || views.stream().anyMatch(typed -> names(typed, view));
    }

    /** Refuses a name that matches nothing, which would otherwise pass as an audit without faults. */
    void requireKnown(Auditor auditor, ClusterSnapshot snapshot) {
        Set<String> known = databases.isEmpty() ? Set.of() : auditor.databases();
        for (String database : databases) {
            if (!known.contains(database)) {
                throw new Refusal("There is no database " + database + suggestion(database, known.stream()));
            }
        }
        List<TableName> all = KnownViews.of(snapshot);
        for (String typed : views) {
            if (all.stream().noneMatch(view -> names(typed, view))) {
                throw new Refusal("There is no materialized view " + typed
                        + suggestion(typed, all.stream().map(TableName::toString)));
            }
        }
    }

    /** As reports print it, or as SQL quotes it. */
    private static boolean names(String typed, TableName view) {
        return typed.equals(view.toString())
                || quoted(typed).filter(view::equals).isPresent();
    }

    private static boolean isIn(String typed, String database) {
        return quoted(typed).map(name -> name.database().equals(database)).orElse(typed.startsWith(database + "."));
    }

    private static Optional<TableName> quoted(String typed) {
        try {
            return typed.contains("`") || typed.contains("\"") ? Optional.of(Sql.tableName(typed)) : Optional.empty();
        } catch (EngineException notAName) {
            return Optional.empty();
        }
    }

    private static String suggestion(String typed, Stream<String> known) {
        return Spelling.suggestion(typed, known.toList())
                .map(near -> ": did you mean " + near + "?")
                .orElse(": check the name, and that the user has the SHOW TABLES grant on it.");
    }
}
